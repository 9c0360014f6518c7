package invalid;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.util.Iterator;
import java.util.List;
import java.util.Scanner;

class Guards {
    interface Cursor {}

    interface Copying { int clone(); }

    private interface Secret {}

    private static class SecretException extends Exception {
        private static final long serialVersionUID = 1L;
    }

    interface Source {
        Iterator<String> keys();

        Scanner scanner();

        List<? extends Cursor> cursors();

        Copying copying();
    }

    @Pooled(name = "A", guard = Scanner.class) // error: guard-not-an-interface | java.util.Scanner
    interface OfClass extends ItemFactory<Source> {}

    @Pooled(name = "B", guard = {int.class}) // error: guard-not-an-interface | but has int
    interface OfPrimitive extends ItemFactory<Source> {}

    @Pooled(name = "C", guard = Runnable.class) // error: guard-unused | java.lang.Runnable
    interface Unused extends ItemFactory<Source> {}

    @Pooled(name = "D", guard = Cursor.class) // error: guard-result-escapes | cursors() returns invalid.Guards.Cursor
    interface InAList extends ItemFactory<Source> {}

    @Pooled(name = "E", guard = Iterator.class) // error: guard-result-escapes | scanner() returns java.util.Scanner
    interface AsAClass extends ItemFactory<Source> {}

    @Pooled(name = "F", guard = Copying.class) // error: guard-method | Copying.clone()
    interface Uncopyable extends ItemFactory<Source> {}

    @Pooled(name = "G", guard = Secret.class) // error: inaccessible-type | Guards.Secret
    interface Hidden extends ItemFactory<Source> {}

    @Pooled(name = "H", reusableAfter = SecretException.class) // error: inaccessible-type | SecretException
    interface HiddenFailure extends ItemFactory<Source> {}

    @Pooled(name = "I", retiredBy = {"keys", "keys()\n"}) // error: unknown-method | "keys()
    interface Misspelt extends ItemFactory<Source> {}
}

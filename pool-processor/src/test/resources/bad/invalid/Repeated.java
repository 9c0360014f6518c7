package invalid;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;

@Pooled(name = "Fine", min = 1, max = 2)
@Pooled(name = "Second", min = 3, max = 2) // error: min-above-max | (In @Pooled number 2, named "Second".)
@Pooled(name = "A {} class B") // error: bad-name | Java identifier
@Pooled(name = "Line\nBreak") // error: bad-name | "Line Break"
@Pooled(name = "Soft\u00adHyphen") // error: bad-name | Hyphen
@Pooled(name = "other.Package") // error: bad-name | other.Package
@Pooled(name = "1st") // error: bad-name | 1st
interface Repeated extends ItemFactory<Runnable> {}

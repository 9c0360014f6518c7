package releases;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;

/** Each of these classes has a preview method in some release. */
class Previews {
    @Pooled
    interface Channels extends ItemFactory<java.nio.channels.FileChannel> {}

    @Pooled
    interface Classes extends ItemFactory<Class<?>> {}

    @Pooled
    interface Modules extends ItemFactory<Module> {}

    @Pooled
    interface Controllers extends ItemFactory<ModuleLayer.Controller> {}

    @Pooled
    interface Keys extends ItemFactory<javax.crypto.EncryptedPrivateKeyInfo> {}
}

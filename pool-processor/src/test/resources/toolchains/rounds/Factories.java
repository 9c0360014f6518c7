package rounds;

import com.google.auto.value.AutoValue;
import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.util.List;

class Factories {
    @AutoValue
    abstract static class Settings {
        public abstract int port();
    }

    @Pooled
    interface OfGeneratedItem extends ItemFactory<AutoValue_Factories_Settings> {}

    interface Gateway {
        List<AutoValue_Factories_SettingsClient> borrowed();
    }

    @Pooled
    interface OfItemThatNamesAnotherPool extends ItemFactory<Gateway> {}

    @Pooled(name = "Prompt")
    interface OfPlainItem extends ItemFactory<Runnable> {}

    @Pooled(name = "Late", max = Limits.MAX)
    interface WithGeneratedConstant extends ItemFactory<Object> {}

    public static Object run() {
        try (var pool = new AutoValue_Factories_SettingsPool(() -> new AutoValue_Factories_Settings(25));
                var gateways = new GatewayPool(() -> () -> List.of(pool.client()));
                var gateway = gateways.client();
                var settings = gateway.borrowed().get(0);
                var late = new LateObjectPool(Object::new)) {
            return List.of(settings.port(), late.options().max());
        }
    }
}

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;

public class DefaultPackageChecks {
    @Pooled
    interface Tools extends ItemFactory<Tool<T>> {}

    public static void worksInTheDefaultPackageWhereAVariableCouldHideAClass() {
        try (var pool = new ToolPool(Tool::new); var tool = pool.client()) {
            assertThat(tool.first("kept", new T())).isEqualTo("kept");
        }
    }
}

package dev.pooled.processor.write;

import com.palantir.javapoet.TypeSpec;
import dev.pooled.processor.model.Api;
import dev.pooled.processor.model.PoolModel;
import java.util.ArrayList;
import java.util.List;

/** The files of one pool. */
public final class SourceFiles {
    private SourceFiles() {}

    /** Returns the classes in the order in which to write them. */
    public static List<TypeSpec> of(PoolModel pool) {
        List<TypeSpec.Builder> types = new ArrayList<>(List.of(ClientWriter.write(pool), PoolWriter.write(pool)));
        if (pool.spring()) {
            types.add(SpringConfigurationWriter.write(pool));
        }
        return types.stream()
                .map(type -> type.addAnnotation(Api.GENERATED).build())
                .toList();
    }
}

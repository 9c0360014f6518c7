package app.spring;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import org.springframework.stereotype.Component;

@Component
@Pooled(max = 4, spring = true)
class TextFactory implements ItemFactory<StringBuilder> {
    @Override
    public StringBuilder create() {
        return new StringBuilder();
    }
}

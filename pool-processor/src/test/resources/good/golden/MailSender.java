package golden;

import java.io.IOException;
import java.util.concurrent.CompletionStage;

public interface MailSender {
    String send(String message) throws IOException;

    CompletionStage<String> sendAsync(String message);
}

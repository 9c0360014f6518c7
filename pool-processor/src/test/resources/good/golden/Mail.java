package golden;

import java.io.Closeable;

public interface Mail extends MailSender, Closeable {
    Mail from(String address);

    boolean isOpen();
}

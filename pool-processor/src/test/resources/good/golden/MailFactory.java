package golden;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;

@Pooled(name = "ReadPool", min = 5, max = 20, leaseTimeout = "1500ms", closeTimeout = "none", facade = MailSender.class)
public interface MailFactory extends ItemFactory<Mail> {}

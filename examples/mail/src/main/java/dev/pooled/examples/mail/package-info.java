/** A pool of SMTP connections. Start at {@link dev.pooled.examples.mail.MailTransportFactory}. */
@NullMarked
package dev.pooled.examples.mail;

import org.jspecify.annotations.NullMarked;

package dev.pooled.examples.mail;

import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;

/** A customer's own SMTP login. As a record it compares by value, so a new password is a new key. */
public record Tenant(String host, int port, Tls tls, String address, String password) {
    /** Returns the account that logs in, and sends, as this tenant. */
    public SmtpAccount account() throws AddressException {
        return new SmtpAccount(host, port, tls, address, password, new InternetAddress(address));
    }

    @Override
    public String toString() {
        return address;
    }
}

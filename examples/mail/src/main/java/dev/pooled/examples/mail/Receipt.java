package dev.pooled.examples.mail;

/**
 * Proof that a server took a message.
 *
 * @param messageId the message's {@code Message-ID} header
 * @param reply what the server answered, often with its queue id
 */
public record Receipt(String messageId, String reply) {}

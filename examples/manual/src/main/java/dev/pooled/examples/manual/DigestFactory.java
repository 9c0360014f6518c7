package dev.pooled.examples.manual;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

@Pooled(max = 4)
public class DigestFactory implements ItemFactory<MessageDigest> {
    @Override
    public MessageDigest create() throws NoSuchAlgorithmException {
        return MessageDigest.getInstance("SHA-256");
    }

    @Override
    public void reset(MessageDigest digest) {
        digest.reset();
    }

    public static void main(String[] args) {
        try (var pool = new MessageDigestPool(new DigestFactory())) {
            byte[] hash = pool.call(digest -> digest.digest("abc".getBytes(StandardCharsets.UTF_8)));
            System.out.println(HexFormat.of().formatHex(hash));
        }
    }
}

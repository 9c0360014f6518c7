package dev.pooled.examples.manual;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The Java and Kotlin files under every module's {@code src/main} and {@code src/test}, with their whitespace removed. */
record Sources(List<String> texts) {
    private static final Pattern SKIPPED_CODE = Pattern.compile("(?m)^\\s*// \\.\\.\\.\\s*$");
    private static final Pattern SOURCE_PATH = Pattern.compile("(.*/)?src/(main|test)/.*\\.(java|kt)");

    static Sources under(Path root) throws IOException {
        var texts = new ArrayList<String>();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                boolean skip = folder.endsWith("target") || folder.endsWith(".git");
                return skip ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (SOURCE_PATH
                        .matcher(root.relativize(file).toString().replace('\\', '/'))
                        .matches()) {
                    texts.add(squeeze(Files.readString(file)));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return new Sources(texts);
    }

    /** Says whether one file holds the block's pieces in order. A line of {@code // ...} separates pieces. */
    boolean contain(String block) {
        List<String> pieces =
                SKIPPED_CODE.splitAsStream(block).map(Sources::squeeze).toList();
        return texts.stream().anyMatch(text -> containsInOrder(text, pieces));
    }

    private static boolean containsInOrder(String text, List<String> pieces) {
        int position = 0;
        for (String piece : pieces) {
            position = text.indexOf(piece, position);
            if (position < 0) {
                return false;
            }
            position += piece.length();
        }
        return true;
    }

    private static String squeeze(String code) {
        return code.replaceAll("\\s+", "");
    }
}

package dev.pooled.examples.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** A Markdown file. */
record Page(Path file, Node document) {
    private static final Pattern HTML_TARGET = Pattern.compile("\\b(?:href|src|srcset)=\"([^\"]*)\"");
    private static final Pattern GRADLE_SCRIPT = Pattern.compile("(?m)^dependencies \\{$");
    private static final Pattern ABSOLUTE = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:|//");

    static Page read(Path file) {
        try {
            return new Page(file, Parser.builder().build().parse(Files.readString(file)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Returns the blocks of Java and Kotlin, without the Gradle scripts that are marked as Kotlin. */
    List<String> codeBlocks() {
        return all(document, FencedCodeBlock.class)
                .filter(block -> block.getInfo().matches("(?i)(java|kotlin)\\b.*"))
                .map(FencedCodeBlock::getLiteral)
                .filter(code -> !GRADLE_SCRIPT.matcher(code).find())
                .toList();
    }

    /** Returns the relative links and images that lead to no file, or to no heading of a page. */
    List<String> brokenLinks() {
        return all(document, Node.class)
                .flatMap(Page::targets)
                .filter(target -> !ABSOLUTE.matcher(target).lookingAt() && !resolves(target))
                .toList();
    }

    private boolean resolves(String target) {
        String[] parts = URLDecoder.decode(target.replace("+", "%2B"), StandardCharsets.UTF_8)
                .split("#", 2);
        Path linked = parts[0].isEmpty() ? file : file.resolveSibling(parts[0]);
        boolean namesHeading = parts.length == 2 && linked.toString().endsWith(".md");
        return Files.exists(linked) && (!namesHeading || read(linked).anchors().contains(parts[1]));
    }

    private List<String> anchors() {
        IdGenerator ids = IdGenerator.builder().build();
        return all(document, Heading.class)
                .map(heading -> all(heading, Node.class).map(Page::words).reduce("", String::concat))
                .map(ids::generateId)
                .toList();
    }

    private static String words(Node node) {
        if (node instanceof Text text) {
            return text.getLiteral();
        }
        return node instanceof Code code ? code.getLiteral() : "";
    }

    private static Stream<String> targets(Node node) {
        if (node instanceof Link link) {
            return Stream.of(link.getDestination());
        }
        if (node instanceof Image image) {
            return Stream.of(image.getDestination());
        }
        if (node instanceof HtmlBlock html) {
            return htmlTargets(html.getLiteral());
        }
        return node instanceof HtmlInline html ? htmlTargets(html.getLiteral()) : Stream.empty();
    }

    private static Stream<String> htmlTargets(String html) {
        return HTML_TARGET.matcher(html).results().map(attribute -> attribute.group(1));
    }

    private static <N extends Node> Stream<N> all(Node root, Class<N> type) {
        Stream<N> below = Stream.iterate(root.getFirstChild(), child -> child != null, Node::getNext)
                .flatMap(child -> all(child, type));
        return type.isInstance(root) ? Stream.concat(Stream.of(type.cast(root)), below) : below;
    }
}

package dev.pooled.examples.spring;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.stereotype.Service;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Reads feeds, on any number of threads. */
@Service
public class FeedReader {
    private final DocumentBuilderPool parsers;

    FeedReader(DocumentBuilderPool parsers) {
        this.parsers = parsers;
    }

    /** Returns the text of the feed's {@code title} elements. */
    public List<String> titles(InputStream feed) throws IOException, SAXException {
        try (DocumentBuilderClient parser = parsers.client()) {
            NodeList titles = parser.parse(feed).getElementsByTagName("title");
            return IntStream.range(0, titles.getLength())
                    .mapToObj(i -> titles.item(i).getTextContent())
                    .toList();
        }
    }
}

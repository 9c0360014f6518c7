package dev.pooled.examples.parser;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import javax.xml.parsers.ParserConfigurationException;
import org.xml.sax.SAXParseException;

/**
 * Gives {@code DomParserPool} a {@code facade()}: one {@link XmlParser} that any number of threads may share. Bad input
 * is the document's fault, and leaves the parser sound.
 */
@Pooled(facade = XmlParser.class, max = 4, reusableAfter = SAXParseException.class)
public final class DomParserFactory implements ItemFactory<DomParser> {
    @Override
    public DomParser create() throws ParserConfigurationException {
        return new DomParser();
    }
}

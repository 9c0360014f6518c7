package dev.pooled.examples.spring;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.springframework.stereotype.Component;

/** Makes XML parsers, which are not safe to share between threads. */
@Component
@Pooled(min = 1, max = 4, spring = true)
public class XmlParserFactory implements ItemFactory<DocumentBuilder> {
    @Override
    public DocumentBuilder create() throws ParserConfigurationException {
        DocumentBuilderFactory parsers = DocumentBuilderFactory.newInstance();
        parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        return parsers.newDocumentBuilder();
    }
}

package dev.pooled.examples.parser;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** The JDK's parser, which is costly to set up and fails if two threads use it at once. */
public final class DomParser implements XmlParser {
    private final DocumentBuilder builder;

    /** Makes a parser that refuses a DOCTYPE, and so can be given XML from strangers. */
    public DomParser() throws ParserConfigurationException {
        DocumentBuilderFactory settings = DocumentBuilderFactory.newDefaultNSInstance();
        settings.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
        settings.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        builder = settings.newDocumentBuilder();
        builder.setErrorHandler(new DefaultHandler()); // throws without also printing
    }

    @Override
    public Document parse(String xml) throws SAXException {
        try {
            return builder.parse(new InputSource(new StringReader(xml)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

package dev.pooled.examples.parser;

import org.w3c.dom.Document;
import org.xml.sax.SAXException;

/** Turns text into a document. Each call stands alone, which is what makes a facade of it safe. */
public interface XmlParser {
    /** Parses a whole document, which then belongs to the caller. */
    Document parse(String xml) throws SAXException;
}

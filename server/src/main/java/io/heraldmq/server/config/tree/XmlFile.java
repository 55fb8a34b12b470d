package io.heraldmq.server.config.tree;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLInputFactory2;
import org.codehaus.stax2.XMLStreamReader2;

/** Parses a file into elements. It opens nothing else: no DTD, entity or schema. */
public final class XmlFile {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_ELEMENTS = 100_000;
  private static final Pattern ATTRIBUTE =
      Pattern.compile("\\s(?:[^\\s=:]++:)?([^\\s=]++)\\s*+=\\s*+(?:\"[^\"]*+\"|'[^']*+')");

  private final XMLStreamReader2 xml;
  private final List<String> lines;
  private final UnaryOperator<String> expand;

  private XmlFile(byte[] bytes, UnaryOperator<String> expand) throws XMLStreamException {
    var factory = new WstxInputFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, MAX_DEPTH);
    factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_COUNT, MAX_ELEMENTS);
    xml = (XMLStreamReader2) factory.createXMLStreamReader(new ByteArrayInputStream(bytes));
    lines = new String(bytes, Charset.forName(xml.getEncoding())).lines().toList();
    this.expand = expand;
  }

  /** Returns the root. {@code expand} fills in a value's placeholders when a reader asks for it. */
  public static Element parse(byte[] bytes, UnaryOperator<String> expand) throws BadFileException {
    try {
      return new XmlFile(bytes, expand).root();
    } catch (XMLStreamException e) {
      throw explain(e, 1);
    }
  }

  private Element root() throws BadFileException {
    var document = new Element("", 0, expand);
    Deque<Element> open = new ArrayDeque<>(List.of(document));
    try {
      while (xml.hasNext()) {
        switch (xml.next()) {
          case XMLStreamConstants.START_ELEMENT -> {
            Element element = startTag();
            open.element().addChild(element);
            open.push(element);
          }
          case XMLStreamConstants.END_ELEMENT -> open.pop();
          case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA ->
              open.element().addText(xml.getText(), line());
          case XMLStreamConstants.DTD ->
              throw new BadFileException(line(), "Herald reads no DTD; remove the <!DOCTYPE>");
          default -> {}
        }
      }
    } catch (XMLStreamException e) {
      throw explain(e, line());
    }
    return document.allChildren().get(0);
  }

  private Element startTag() throws XMLStreamException {
    var element = new Element(xml.getLocalName(), line(), expand);
    Map<String, Integer> attributeLines = attributeLines();
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      String name = xml.getAttributeLocalName(i);
      element.addAttribute(
          name, attributeLines.getOrDefault(name, line()), xml.getAttributeValue(i));
    }
    return element;
  }

  /** The parser locates only the tag, which may run over many lines. */
  private Map<String, Integer> attributeLines() throws XMLStreamException {
    Map<String, Integer> found = new HashMap<>();
    int line = line();
    int lastLine = Math.min(lines.size(), xml.getLocationInfo().getEndLocation().getLineNumber());
    if (line < lastLine) {
      String tag = String.join("\n", lines.subList(line - 1, lastLine));
      int position = Math.min(tag.length(), xml.getLocation().getColumnNumber());
      Matcher attribute = ATTRIBUTE.matcher(tag).region(position, tag.length());
      while (attribute.find()) {
        for (; position < attribute.start(1); position++) {
          line += tag.charAt(position) == '\n' ? 1 : 0;
        }
        found.putIfAbsent(attribute.group(1), line);
      }
    }
    return found;
  }

  private int line() {
    return xml.getLocation().getLineNumber();
  }

  /** The parser quotes what it stumbled on, and that may be part of a password. */
  private static BadFileException explain(XMLStreamException e, int lineReached) {
    if (e.getCause() instanceof CharConversionException) {
      return new BadFileException(
          0, "the text is not in its declared encoding; save the file as UTF-8");
    }
    String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    if (cause.contains("entity") || cause.contains("missing name")) {
      cause = "an & must be written as &amp;";
    } else if (cause.contains("EOF in prolog")) {
      cause = "the file is empty, or has no element";
    }
    cause = cause.replaceAll(" ('.' )?\\((CTRL-CHAR, )?code [^)]*\\)", "");
    Location place = e.getLocation();
    return new BadFileException(
        place == null ? lineReached : place.getLineNumber(), "cannot be read as XML: " + cause);
  }
}

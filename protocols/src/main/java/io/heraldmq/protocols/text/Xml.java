package io.heraldmq.protocols.text;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** A tree as XML, without attributes. */
final class Xml {
  private Xml() {}

  static String write(Node root) {
    var text = new StringBuilder();
    write(root, text);
    return text.toString();
  }

  /** Throws {@link IllegalArgumentException} for what it cannot read, such as a DTD. */
  static Node read(byte[] document) {
    var factory = new InputFactoryImpl();
    factory.configureForConvenience();
    try {
      XMLStreamReader in = factory.createXMLStreamReader(new ByteArrayInputStream(document));
      in.nextTag();
      return readElement(in, 1);
    } catch (XMLStreamException | RuntimeException e) {
      // The parser reports some mistakes unchecked.
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static void write(Node node, StringBuilder out) {
    out.append('<').append(node.name()).append('>');
    out.append(XmlText.escape(node.value().toString()));
    node.children().forEach(child -> write(child, out));
    out.append("</").append(node.name()).append('>');
  }

  private static Node readElement(XMLStreamReader in, int depth) throws XMLStreamException {
    Node.checkDepth(depth);
    String name = in.getLocalName();
    var text = new StringBuilder();
    List<Node> children = new ArrayList<>();
    while (in.next() != XMLStreamConstants.END_ELEMENT) {
      if (in.isStartElement()) {
        children.add(readElement(in, depth + 1));
      } else if (in.isCharacters()) {
        text.append(in.getText());
      }
    }
    return children.isEmpty() ? Node.leaf(name, text.toString()) : Node.of(name, children);
  }
}

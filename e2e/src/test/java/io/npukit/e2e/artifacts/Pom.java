package io.npukit.e2e.artifacts;

import io.npukit.e2e.Checkout;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.NodeList;

/** Reads values from a POM. */
final class Pom {
  private Pom() {}

  static List<String> values(Path pom, String xpath) throws Exception {
    var document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(pom.toFile());
    NodeList nodes =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(xpath, document, XPathConstants.NODESET);
    return IntStream.range(0, nodes.getLength())
        .mapToObj(index -> nodes.item(index).getTextContent())
        .toList();
  }

  static String projectVersion() throws Exception {
    return values(Checkout.ROOT.resolve("pom.xml"), "/project/version").get(0);
  }

  static String projectProperty(String name) throws Exception {
    return values(Checkout.ROOT.resolve("pom.xml"), "/project/properties/" + name).get(0);
  }
}

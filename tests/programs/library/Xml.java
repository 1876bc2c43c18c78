import java.io.StringReader;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamReader;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

public class Xml {
    public static void main(String[] args) throws Exception {
        String text = "<shelf><book year='1843'>Notes &amp; more</book></shelf>";
        DocumentBuilder builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        builder.setErrorHandler(new DefaultHandler());
        Document document = builder.parse(new InputSource(new StringReader(text)));
        System.out.println(XPathFactory.newInstance().newXPath().evaluate("count(//book[@year > 1800])", document));
        TransformerFactory.newInstance().newTransformer().transform(new DOMSource(document), new StreamResult(System.out));

        XMLStreamReader reader = XMLInputFactory.newInstance().createXMLStreamReader(new StringReader(text));
        reader.nextTag();
        System.out.println(reader.getLocalName());
        try {
            builder.parse(new InputSource(new StringReader("<open>")));
        } catch (SAXException e) {
            System.out.println(e.getMessage());
        }
    }
}

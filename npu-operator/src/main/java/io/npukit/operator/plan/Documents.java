package io.npukit.operator.plan;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads a file of YAML documents, or of JSON. No error quotes it, since it may hold Secrets. */
final class Documents {
  private static final int MAX_BYTES = 4 << 20;

  /** SnakeYAML's time grows with the square of a word's length. */
  private static final int MAX_LINE = 256 << 10;

  private static final Gson STRICT = new GsonBuilder().setStrictness(Strictness.STRICT).create();

  private Documents() {}

  /** Returns the documents that are not empty. */
  static List<JsonElement> read(InputStream in) throws IOException, BadInputException {
    String text = text(in);
    Optional<JsonElement> json = json(text);
    return json.isPresent() ? List.of(json.get()) : yaml(text);
  }

  private static String text(InputStream in) throws IOException, BadInputException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new BadInputException("It has more than 4 MiB. Give only the pools and the cluster.");
    }
    try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      return text.toString();
    } catch (CharacterCodingException e) {
      throw new BadInputException("It is neither UTF-8 nor UTF-16 with a BOM. Save it as UTF-8.");
    }
  }

  /** YAML is not quite a superset of JSON: it allows no tabs in front of a line. */
  private static Optional<JsonElement> json(String text) {
    try {
      return Optional.ofNullable(STRICT.fromJson(text, JsonElement.class));
    } catch (JsonParseException e) {
      return Optional.empty();
    }
  }

  private static List<JsonElement> yaml(String text) throws BadInputException {
    if (text.lines().anyMatch(line -> line.length() > MAX_LINE)) {
      throw new BadInputException(
          "It is not JSON, and has a line of more than 256 KiB. Give only the pools and the cluster.");
    }
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(MAX_BYTES);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    YamlTrees trees = new YamlTrees();
    List<JsonElement> documents = new ArrayList<>();
    try {
      Parser parser = new CountedYaml(new ParserImpl(new StreamReader(text), options));
      Composer composer = new Composer(parser, new Resolver(), options);
      while (composer.checkNode()) {
        documents.add(trees.of(composer.getNode()));
      }
    } catch (CountedYaml.TooManyValues e) {
      throw new BadInputException(
          "It has more than 500,000 keys and values. Give only the pools and the cluster.");
    } catch (MarkedYAMLException e) {
      throw new BadInputException(
          "Line %d is not YAML: %.100s. Check its indentation and quotes."
              .formatted(e.getProblemMark().getLine() + 1, e.getProblem()));
    } catch (YAMLException e) {
      throw new BadInputException(
          "It is not YAML: %.100s. Give a text file of Kubernetes resources."
              .formatted(e.getMessage()));
    }
    documents.removeIf(JsonElement::isJsonNull);
    return documents;
  }
}

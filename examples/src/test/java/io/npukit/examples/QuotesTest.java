package io.npukit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A code block that follows {@code <!-- from NAME.java -->} must stand in that example. */
class QuotesTest {
  private static final Pattern QUOTE =
      Pattern.compile("<!-- from (\\w+\\.java) -->\\s+```java\n(.*?)```", Pattern.DOTALL);
  private static final Path SOURCES = Path.of("src/main/java/io/npukit/examples");

  @Test
  void theDocsQuoteEveryExampleAsItIs() throws IOException {
    Set<String> quoted = new HashSet<>(Set.of("package-info.java", "demo"));
    List<Path> pages = new ArrayList<>(files(Path.of("../docs")));
    pages.add(Path.of("../README.md"));
    for (Path page : pages) {
      Matcher quote = QUOTE.matcher(page.toString().endsWith(".md") ? Files.readString(page) : "");
      while (quote.find()) {
        quoted.add(quote.group(1));
        assertThat(Files.readString(SOURCES.resolve(quote.group(1))))
            .as("the source of a quote in %s", page)
            .containsIgnoringWhitespaces(quote.group(2));
      }
    }

    assertThat(files(SOURCES)).map(file -> file.getFileName().toString()).hasSameElementsAs(quoted);
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}

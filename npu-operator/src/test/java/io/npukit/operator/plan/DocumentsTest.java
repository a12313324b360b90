package io.npukit.operator.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.gson.JsonElement;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class DocumentsTest {
  @Test
  void readingStopsAtTheValueAfterHalfAMillion() throws Exception {
    // The list is a value too.
    String longest = "- ~\n".repeat(YamlTrees.MAX_VALUES - 1);

    assertThat(read(longest).get(0).getAsJsonArray().size()).isEqualTo(499_999);
    assertThatExceptionOfType(BadInputException.class)
        .isThrownBy(() -> read(longest + "- ~\n- ]never read"))
        .satisfies(e -> assertThat(e.problems().get(0)).contains("more than 500,000"));
  }

  private static List<JsonElement> read(String text) throws Exception {
    return Documents.read(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }
}

package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class GoJsonTest {
  @Test
  void quotesAndBackslashesAreEscapedButSlashesAreNot() {
    assertThat(GoJson.string("a\"b\\c/d='")).isEqualTo("\"a\\\"b\\\\c/d='\"");
  }

  @Test
  void whatCouldBreakAWebPageIsEscaped() {
    assertThat(GoJson.string("<>&" + text(0x2028) + text(0x2029)))
        .isEqualTo("\"\\u003c\\u003e\\u0026\\u2028\\u2029\"");
  }

  @Test
  void controlCharactersAreEscapedInLowerCase() {
    assertThat(GoJson.string("\n\r\t" + text(0) + text(0x1F)))
        .isEqualTo("\"\\n\\r\\t\\u0000\\u001f\"");
  }

  @Test
  void otherTextStaysAsItIs() {
    String text = "é昇" + text(0x7F) + text(0x1F600);

    assertThat(GoJson.string(text)).isEqualTo('"' + text + '"');
  }

  @Test
  void halfASurrogatePairBecomesTheReplacementCharacter() {
    assertThat(GoJson.string(text(0xD800))).isEqualTo('"' + text(0xFFFD) + '"');
  }

  @Test
  void keysFollowUtf8AndNotJavasOrder() {
    String wide = text(0xFF21);
    String astral = text(0x1F600);

    assertThat(GoJson.map(Map.of(astral, 4, wide, 3, "a", 2, "Z", 1), String::valueOf))
        .isEqualTo("{\"Z\":1,\"a\":2,\"%s\":3,\"%s\":4}", wide, astral);
  }

  private static String text(int codePoint) {
    return Character.toString(codePoint);
  }
}

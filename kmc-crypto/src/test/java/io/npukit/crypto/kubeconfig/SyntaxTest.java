package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.Samples.AUTHORITY;
import static io.npukit.crypto.kubeconfig.Samples.TOKEN;
import static io.npukit.crypto.kubeconfig.Samples.base64;
import static io.npukit.crypto.kubeconfig.Samples.json;
import static io.npukit.crypto.kubeconfig.Samples.plain;
import static io.npukit.crypto.kubeconfig.Samples.read;
import static io.npukit.crypto.kubeconfig.Samples.refusalOf;
import static io.npukit.crypto.kubeconfig.Samples.withUser;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.crypto.Secret;
import java.nio.charset.Charset;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SyntaxTest {
  static Stream<String> spellings() {
    String data = base64(AUTHORITY.certificatePem());
    String wrapped = data.replaceAll("(.{60})", "$1\n      ");
    return Stream.of(
        json(),
        json().replace("\n", "\r\n"),
        plain().replace("\n", "\r\n"),
        plain().replace("\n", "\r"),
        "\n# a comment\n---\n" + plain().replace("\n", "  \n\n") + "---\n",
        plain().replace(data, wrapped),
        plain().replace(data, "|\n      " + wrapped),
        plain().replace("token:", "Token:").replace("server:", "SERVER:"),
        plain().replace("certificate-authority-data", "certificateAuthorityData"),
        plain().replace("current-context", "current_context"),
        plain().replace(TOKEN, "!!str " + TOKEN),
        plain().replace("- name: lab", "- name: &it lab").replace("cluster: lab", "cluster: *it"),
        "extensions: [&base {token: old}, &next {token: "
            + TOKEN
            + "}]\n"
            + withUser("<<: [*next, *base]"),
        "extensions: [&base {token: old}]\n" + withUser("token: " + TOKEN + "\n<<: *base"),
        json().replace("\t", " ").replace("\\/", "/").replace("\"kind\"", "kind"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("spellings")
  void anotherSpellingReadsLikeTheCleanOne(String text) throws Exception {
    KubeConfig config = read(text);

    assertThat(config).isEqualTo(read(plain()));
    assertThat(config.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void anEncodingWorksWithAndWithoutItsMark(String name) throws Exception {
    for (String text : new String[] {plain(), "\uFEFF" + plain(), json(), "\uFEFF" + json()}) {
      assertThat(read(text.getBytes(Charset.forName(name)))).isEqualTo(read(plain()));
    }
  }

  @Test
  void bytesThatAreNotTextAreRefused() {
    refusalOf(() -> read(withUser("token: é" + TOKEN).getBytes(ISO_8859_1))).contains("UTF-8");
    refusalOf(withUser("token: \b" + TOKEN)).contains("control character in line 11");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \n\t", "\uFEFF", "# nothing\n", "---\n", "{}", "null"})
  void anEmptyFileIsCalledEmpty(String text) {
    refusalOf(text).contains("is empty");
  }

  @ParameterizedTest
  @ValueSource(strings = {"007", "1e3", "0x1F", "true", "2020-01-01", "1_000"})
  void aScalarStaysAsWritten(String token) throws Exception {
    assertThat(read(withUser("token: " + token)).token()).contains(Secret.ofUtf8(token));
  }

  @ParameterizedTest
  @ValueSource(strings = {"!!binary ", "!vault ", "!!java.io.File ", "!"})
  void aTagConstructsNothing(String tag) {
    refusalOf(withUser("token: " + tag + TOKEN)).contains("line 11", "tag");
  }

  @Test
  void aSyntaxErrorGivesItsPositionAlone() {
    refusalOf(withUser("token: " + TOKEN + ": x")).contains("YAML at line 11, column 27");
    refusalOf(withUser("token: *" + TOKEN)).contains("alias at line 11");
    refusalOf(json().replace(TOKEN + "\"", TOKEN + "\" x")).contains("JSON at line 6, column");
    refusalOf(json() + TOKEN).contains("not valid JSON");
  }

  @Test
  void aKeyThatAppearsTwiceIsAmbiguous() {
    refusalOf(withUser("token: a\ntoken: b")).contains("token at line 12 appears twice");
    refusalOf(withUser("token: a\nTOKEN: b")).contains("token at line 12 appears twice");
    refusalOf(withUser(TOKEN + ": a\n" + TOKEN + ": b")).contains("key at line 12 appears twice");
    refusalOf(json().replace("\"exec\"", "\"token\"")).contains("token at line 6 appears twice");
    refusalOf(plain() + "---\n" + plain()).contains("second YAML document");
  }

  @Test
  void aMisspeltOrMisplacedKeyNeverWeakensTheResult() {
    refusalOf(plain().replace("authority-data", "autority-data"))
        .contains("unknown key at line 7", "certificate-authority-data");
    refusalOf(plain().replace("    certificate-a", "  certificate-a")).contains("indentation");
    refusalOf(plain().replace("    certificate-a", "certificate-a")).contains("indentation");
    refusalOf(withUser("token: a\nass: viewer")).contains("unknown key at line 12");
    refusalOf(withUser("{token:" + TOKEN + "}")).contains("unknown key at line 11");
    refusalOf(withUser("token: a\nAS: viewer")).contains("as at line 12 is refused");
  }

  @Test
  void anUnknownKeyAtTheTopIsAWarning() throws Exception {
    assertThat(read(TOKEN + ": x\n" + plain()).warnings())
        .containsExactly("The KubeConfig has an unknown key at line 1, which is ignored.");
  }

  @Test
  void anotherKindOfFileIsRefused() {
    refusalOf("apiVersion: v1\nkind: Secret\ndata: {a: " + TOKEN + "}").contains("is not Config");
    refusalOf(TOKEN).contains("not a mapping");
  }

  @Test
  void theSlipsOfCopyingAreNamed() {
    refusalOf("```yaml\n" + plain() + "```").contains("Markdown fence");
    refusalOf(plain().replace("apiVersion: ", "apiVersion:\u00a0")).contains("no-break spaces");
    refusalOf(plain().replace("    server", "\tserver")).contains("not tabs");
  }

  @Test
  void namesMayBeInAnyScriptWhereverABufferEnds() throws Exception {
    String text = plain().replace("lab", "集群é" + "🚀".repeat(600));

    assertThat(read(text)).isEqualTo(read(plain()));
    assertThat(read("\n" + text)).isEqualTo(read(plain()));
  }
}

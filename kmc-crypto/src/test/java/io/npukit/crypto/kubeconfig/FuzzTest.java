package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.Samples.AUTHORITY;
import static io.npukit.crypto.kubeconfig.Samples.EC;
import static io.npukit.crypto.kubeconfig.Samples.RSA;
import static io.npukit.crypto.kubeconfig.Samples.SERVER;
import static io.npukit.crypto.kubeconfig.Samples.TOKEN;
import static io.npukit.crypto.kubeconfig.Samples.base64;
import static io.npukit.crypto.kubeconfig.Samples.embedded;
import static io.npukit.crypto.kubeconfig.Samples.json;
import static io.npukit.crypto.kubeconfig.Samples.jwt;
import static io.npukit.crypto.kubeconfig.Samples.read;
import static io.npukit.crypto.kubeconfig.Samples.withCluster;
import static io.npukit.crypto.kubeconfig.Samples.withUser;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.crypto.Secret;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/**
 * Whatever comes in, the outcome is a KubeConfig that can be sealed or a refusal, with no secret.
 */
class FuzzTest {
  private static final List<String> PIECES =
      List.of(
          "\n", "\n  ", " ", "\t", ":", ": ", "- ", "? ", "[", "]", "{", "}", ",", "\"", "'", "\\",
          "\\u", "\\U", "&a ", "*a", "*", "!", "!!", "<<: ", "|", ">", "#", "%", "---\n", "null",
          "=");

  private final Random random = new Random(20_240_229);

  @Test
  void changedYaml() throws Exception {
    fuzz(withCluster(SERVER + "\ntls-server-name: kubernetes"), 4000, text -> text);
  }

  @Test
  void changedJson() throws Exception {
    fuzz(json().replace(base64(AUTHORITY.certificatePem()), ""), 3000, text -> text);
  }

  @Test
  void changedPem() throws Exception {
    fuzz(RSA.certificatePem() + RSA.traditional(), 200, pem -> withUser(embedded(pem, pem)));
  }

  @Test
  void changedDer() throws Exception {
    fuzz(
        new String(EC.certificate().getEncoded(), ISO_8859_1),
        300,
        der -> withUser(embedded(Pem.write("CERTIFICATE", der.getBytes(ISO_8859_1)), EC.pkcs8())));
  }

  @Test
  void changedClaims() throws Exception {
    fuzz("{\"sub\":\"someone\",\"exp\":1800000000}", 1000, text -> withUser("token: " + jwt(text)));
  }

  private void fuzz(String seed, int rounds, UnaryOperator<String> wrap) throws Exception {
    int accepted = 0;
    for (int round = 0; round < rounds; round++) {
      KubeConfig config;
      try {
        config = read(wrap.apply(change(seed)).getBytes(ISO_8859_1));
      } catch (KubeConfigException e) {
        assertThat(e).hasNoCause().hasMessageNotContaining(TOKEN.substring(3, 11));
        assertThat(e.getMessage()).doesNotContainPattern("[A-Za-z0-9+]{40}");
        continue;
      }
      accepted++;
      assertThat(config + " " + config.expiry() + config.warnings())
          .doesNotContain(TOKEN.substring(3, 11));
      Secret sealed = KubeConfigJson.write(config);
      assertThat(read(sealed.reveal())).as("round %d", round).isEqualTo(config);
    }
    assertThat(accepted).as("inputs that reached the end of the reader").isPositive();
  }

  private String change(String seed) {
    StringBuilder text = new StringBuilder(seed);
    for (int edits = 1 + random.nextInt(3); edits > 0 && text.length() > 0; edits--) {
      int at = random.nextInt(text.length());
      switch (random.nextInt(4)) {
        case 0 -> text.insert(at, PIECES.get(random.nextInt(PIECES.size())));
        case 1 -> text.delete(at, at + 1 + random.nextInt(12));
        case 2 -> text.setCharAt(at, (char) random.nextInt(256));
        default -> text.setCharAt(at, (char) (text.charAt(at) ^ (1 << random.nextInt(7))));
      }
    }
    return text.toString();
  }
}

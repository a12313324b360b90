package io.npukit.e2e.importer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.interfaces.RSAPrivateKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Searches everything that the packaged {@code cert-importer} prints or writes for secrets. */
class SecrecyIT {
  private static final char[] PASSWORD = "test-only".toCharArray();

  @TempDir Path folder;
  @TempDir Path keys;

  @Test
  void noOutputLogOrFileHoldsTheTokenOrTheKey() throws Exception {
    KeyStore pair = newKeyPair();
    RSAPrivateKey key = (RSAPrivateKey) pair.getKey("me", PASSWORD);
    String token = UUID.randomUUID().toString();
    String keyData = pem("PRIVATE KEY", key.getEncoded());
    String certificateData = pem("CERTIFICATE", pair.getCertificate("me").getEncoded());
    String good =
        Host.kubeConfig(
            "main",
            "token: %s, client-key-data: %s, client-certificate-data: %s"
                .formatted(token, keyData, certificateData));
    List<String> traces = new ArrayList<>();
    traces.addAll(traces(token.getBytes(ISO_8859_1)));
    traces.addAll(traces(key.getPrivateExponent().toByteArray()));
    // The log cuts long lines, so this piece of the key's PEM text lies near its start.
    traces.addAll(traces(Arrays.copyOfRange(Base64.getDecoder().decode(keyData), 100, 200)));

    try (Host host = new Host(folder)) {
      Path input = host.write("input", good);
      assertThat(filesWith(traces)).containsExactly(input);
      host.start("-kubeConfig=input").succeed();
      host.start("-updateMk", "-updateRk").succeed();
      assertThat(host.start("-show").succeed().out()).contains("secrecy-test");

      List<String> bad =
          List.of(
              good.replace("token: ", "token: \""),
              good.replace("token: ", "token: *"),
              good.replace("token: ", "password: "),
              good.replace("client-key-data: ", "client-key: "),
              good.replace(keyData, keyData.substring(0, 1600)),
              "{\"users\": [{\"token\": \"" + token + "\\x");
      for (String content : bad) {
        host.write("input", content);
        Host.Result result = host.start("-kubeConfig=input").finish();
        assertThat(result.status()).as(result.err()).isEqualTo(1);
        assertThat(result.err()).contains("Cannot import");
        assertThat(filesWith(traces)).containsExactly(input);
      }
      Files.delete(input);
      assertThat(filesWith(traces)).isEmpty();
    }
  }

  /** A piece of the secret as it is, in hex, and in base64 at each of its three alignments. */
  private static List<String> traces(byte[] secret) {
    List<String> traces = new ArrayList<>();
    for (int shift = 0; shift < 3; shift++) {
      byte[] piece = Arrays.copyOfRange(secret, 4 + shift, 16 + shift);
      traces.add(new String(piece, ISO_8859_1));
      traces.add(HexFormat.of().formatHex(piece));
      traces.add(HexFormat.of().withUpperCase().formatHex(piece));
      traces.add(Base64.getEncoder().encodeToString(piece));
      traces.add(Base64.getUrlEncoder().encodeToString(piece));
    }
    return traces.stream().map(SecrecyIT::oneLine).toList();
  }

  private List<Path> filesWith(List<String> traces) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path file : Host.tree(folder)) {
      if (Files.isRegularFile(file)
          && traces.stream().anyMatch(oneLine(Files.readString(file, ISO_8859_1))::contains)) {
        found.add(file);
      }
    }
    return found;
  }

  private static String oneLine(String text) {
    return text.replace("\n", "");
  }

  private static String pem(String type, byte[] content) {
    String text =
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(
                type, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content), type);
    return Base64.getEncoder().encodeToString(text.getBytes(ISO_8859_1));
  }

  private KeyStore newKeyPair() throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin/keytool").toString());
    command.addAll(
        List.of(
            "-genkeypair -alias me -keyalg RSA -keysize 2048 -dname CN=secrecy-test -keystore pair"
                .split(" ")));
    command.addAll(List.of("-storepass", new String(PASSWORD)));
    Process keytool =
        new ProcessBuilder(command).directory(keys.toFile()).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), ISO_8859_1);
    assertThat(keytool.waitFor()).as(output).isZero();
    return KeyStore.getInstance(keys.resolve("pair").toFile(), PASSWORD);
  }
}

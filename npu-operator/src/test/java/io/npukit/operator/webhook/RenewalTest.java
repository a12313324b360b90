package io.npukit.operator.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RenewalTest {
  private static final String HOST = "npukit-webhook.npukit.svc";
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private final Map<String, String> first = Renewal.next(Map.of(), HOST, START);

  @ParameterizedTest
  @CsvSource({HOST + ", " + HOST, "127.0.0.1, 127.0.0.1", "::1, 0:0:0:0:0:0:0:1"})
  void theCertificateNamesTheHostAndThenStays(String host, String name) throws Exception {
    Map<String, String> texts = Renewal.next(first, host, START);

    assertThat(server(texts).getSubjectAlternativeNames())
        .map(it -> it.get(1).toString())
        .containsExactly(name);
    assertThat(texts.get("ca.crt")).isEqualTo(first.get("ca.crt"));
    assertThat(Renewal.next(texts, host, START)).isEqualTo(texts);
  }

  @Test
  void anApiServerWhoseClockIsAnHourBehindTrustsIt() {
    assertThat(trusts(first, first, START.minus(Duration.ofHours(1)))).isTrue();
    assertThat(trusts(first, first, START.minus(Duration.ofHours(2)))).isFalse();
  }

  @Test
  void itIsRenewed120DaysBeforeItsEnd() {
    assertThat(Renewal.next(first, HOST, day(244))).isEqualTo(first);
    assertThat(Renewal.next(first, HOST, day(245)))
        .containsEntry("ca.crt", first.get("ca.crt"))
        .doesNotContainEntry("tls.crt", first.get("tls.crt"))
        .doesNotContainEntry("tls.key", first.get("tls.key"));
  }

  @Test
  void throughAChangeOfCaOldAndNewAreTrustedWhicheverArrivesFirst() {
    Map<String, String> before = first;
    Set<String> authorityKeys = new HashSet<>();
    for (int day = 0; day < 11 * 365; day += 59) {
      Map<String, String> after = Renewal.next(before, HOST, day(day));

      assertThat(trusts(before, after, day(day))).as("old bundle on day %d", day).isTrue();
      assertThat(trusts(after, before, day(day))).as("old certificate on day %d", day).isTrue();
      authorityKeys.add(after.get("ca.key"));
      before = after;
    }
    assertThat(authorityKeys).hasSize(2);
  }

  @Test
  void afterYearsWithoutAnOperatorAllIsIssuedAnew() {
    Map<String, String> texts = Renewal.next(first, HOST, day(4000));

    assertThat(trusts(first, first, day(4000))).isFalse();
    assertThat(trusts(texts, texts, day(4000))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ca.crt", "ca.key", "tls.crt", "tls.key"})
  void aPartThatIsDamagedOrAnothersIsReplaced(String name) throws Exception {
    for (String wrong : List.of("rubbish", Renewal.next(Map.of(), HOST, START).get(name))) {
      Map<String, String> stored = new HashMap<>(first);
      stored.put(name, wrong);

      Map<String, String> texts = Renewal.next(stored, HOST, START);

      assertThat(texts.get(name)).isNotEqualTo(wrong);
      assertThat(trusts(texts, texts, START)).isTrue();
      assertThat(Renewal.next(texts, HOST, START)).isEqualTo(texts);
    }
  }

  private static Instant day(int day) {
    return START.plus(Duration.ofDays(day));
  }

  /** Asks the JDK's own validator, which leaves the dates of a CA to its caller. */
  @SuppressWarnings("JavaUtilDate")
  private static boolean trusts(
      Map<String, String> bundle, Map<String, String> served, Instant at) {
    try {
      Set<TrustAnchor> anchors =
          certificates(bundle.get("ca.crt")).stream()
              .filter(authority -> authority.getNotAfter().toInstant().isAfter(at))
              .map(authority -> new TrustAnchor(authority, null))
              .collect(Collectors.toSet());
      PKIXParameters parameters = new PKIXParameters(anchors);
      parameters.setRevocationEnabled(false);
      parameters.setDate(Date.from(at));
      CertPathValidator.getInstance("PKIX")
          .validate(
              CertificateFactory.getInstance("X.509").generateCertPath(List.of(server(served))),
              parameters);
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static X509Certificate server(Map<String, String> texts) throws GeneralSecurityException {
    return certificates(texts.get("tls.crt")).get(0);
  }

  private static List<X509Certificate> certificates(String pem) throws GeneralSecurityException {
    return CertificateFactory.getInstance("X.509")
        .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))
        .stream()
        .map(X509Certificate.class::cast)
        .toList();
  }
}

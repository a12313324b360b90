package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.Samples.AUTHORITY;
import static io.npukit.crypto.kubeconfig.Samples.EC;
import static io.npukit.crypto.kubeconfig.Samples.RSA;
import static io.npukit.crypto.kubeconfig.Samples.TOKEN;
import static io.npukit.crypto.kubeconfig.Samples.base64;
import static io.npukit.crypto.kubeconfig.Samples.embedded;
import static io.npukit.crypto.kubeconfig.Samples.jwt;
import static io.npukit.crypto.kubeconfig.Samples.plain;
import static io.npukit.crypto.kubeconfig.Samples.read;
import static io.npukit.crypto.kubeconfig.Samples.reader;
import static io.npukit.crypto.kubeconfig.Samples.refusalOf;
import static io.npukit.crypto.kubeconfig.Samples.withUser;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.crypto.Secret;
import java.math.BigInteger;
import java.security.PrivateKey;
import java.security.interfaces.ECPrivateKey;
import java.time.Instant;
import java.time.InstantSource;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialFormsTest {
  @Test
  void embeddedDataIsReadWithoutAWarning() throws Exception {
    KubeConfig config = read(withUser(embedded(EC.certificatePem(), EC.pkcs8())));

    assertThat(config.server()).hasToString("https://127.0.0.1:6443");
    assertThat(config.certificateAuthorities()).containsExactly(AUTHORITY.certificate());
    assertThat(config.clientCertificates()).containsExactly(EC.certificate());
    assertThat(config.token()).isEmpty();
    assertThat(config.identity()).isEqualTo("certificate of CN=node-1");
    assertThat(config.expiry()).contains(Identity.END);
    assertThat(config.sourceFiles()).isEmpty();
    assertThat(config.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"RSA,true", "RSA,false", "EC,true", "EC,false", "Ed25519,false"})
  void everyKindOfKeyBecomesTheJdksOwn(String algorithm, boolean traditional) throws Exception {
    Identity identity = algorithm.equals("RSA") ? RSA : Identity.of("node", algorithm);
    String pem = traditional ? identity.traditional() : identity.pkcs8();

    var key = read(withUser(embedded(identity.certificatePem(), pem))).clientKey().orElseThrow();

    assertThat(key).hasSameClassAs(identity.keys().getPrivate());
    assertThat(sameNumber(key, identity.keys().getPrivate())).isTrue();
  }

  /** The encodings of one EC key differ in their optional parts. */
  private static boolean sameNumber(PrivateKey one, PrivateKey other) {
    return one instanceof ECPrivateKey ec
        ? ec.getS().equals(((ECPrivateKey) other).getS())
        : one.equals(other);
  }

  @Test
  void aKeyOfAnotherCertificateIsRefused() {
    refusalOf(withUser(embedded(EC.certificatePem(), AUTHORITY.pkcs8())))
        .contains("client-key-data at line 12", "does not match");
    refusalOf(withUser(embedded(EC.certificatePem(), RSA.pkcs8()))).contains("does not match");
  }

  @Test
  void aCurveThatTlsCannotUseIsCalledUnsupported() throws Exception {
    byte[] key =
        new org.bouncycastle.asn1.sec.ECPrivateKey(
                256, BigInteger.TWO, SECObjectIdentifiers.secp256k1)
            .getEncoded();

    refusalOf(withUser(embedded(EC.certificatePem(), Pem.write("EC PRIVATE KEY", key))))
        .contains("unsupported kind", "P-256");
  }

  @Test
  void ecParametersBeforeTheKeyAreSkipped() throws Exception {
    String parameters =
        "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";

    assertThat(read(withUser(embedded(EC.certificatePem(), parameters + EC.traditional()))))
        .isEqualTo(read(withUser(embedded(EC.certificatePem(), EC.traditional()))));
  }

  @Test
  void aChainIsKeptInOrder() throws Exception {
    String chain = EC.certificatePem() + "issuer follows\n" + AUTHORITY.certificatePem();

    assertThat(read(withUser(embedded(chain, EC.pkcs8()))).clientCertificates())
        .containsExactly(EC.certificate(), AUTHORITY.certificate());
  }

  @Test
  void aKeyWithAPassphraseIsRefused() throws Exception {
    String pkcs8 = EC.pkcs8().replace("PRIVATE KEY", "ENCRYPTED PRIVATE KEY");
    String traditional =
        RSA.traditional()
            .replaceFirst("\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n");

    refusalOf(withUser(embedded(EC.certificatePem(), pkcs8)))
        .contains("passphrase", "openssl pkey");
    refusalOf(withUser(embedded(RSA.certificatePem(), traditional))).contains("passphrase");
  }

  @Test
  void halfOfAPairIsRefusedEvenBesideAToken() {
    String token = "\ntoken: " + TOKEN;

    refusalOf(withUser("client-certificate-data: " + base64(EC.certificatePem()) + token))
        .contains("certificate without its key", "client-key");
    refusalOf(withUser("client-key-data: " + base64(EC.pkcs8()) + token))
        .contains("key without its certificate");
  }

  @Test
  void damagedMaterialIsRefusedWithItsCause() {
    String certificate = EC.certificatePem();

    refusalOf(withUser(embedded(EC.pkcs8(), certificate))).contains("BEGIN CERTIFICATE");
    refusalOf(withUser(embedded(certificate, certificate))).contains("no PEM block of a PRIVATE");
    refusalOf(withUser(embedded(certificate, EC.pkcs8() + RSA.pkcs8()))).contains("several");
    refusalOf(withUser(embedded(certificate, EC.pkcs8().substring(0, 60)))).contains("cut short");
    refusalOf(withUser(embedded(certificate, Pem.write("EC PRIVATE KEY", new byte[9]))))
        .contains("damaged or of an unsupported kind");
    refusalOf(withUser("client-key-data: " + TOKEN + "*")).contains("damaged base64");
    refusalOf(withUser("client-key-data: |\n" + EC.pkcs8().indent(2))).contains("PEM, not base64");
  }

  @ParameterizedTest
  @ValueSource(strings = {"token: REDACTED", "client-key-data: DATA+OMITTED"})
  void kubectlsPlaceholdersAreRefused(String user) {
    refusalOf(withUser(user)).contains("--raw");
  }

  @Test
  void aJwtGivesItsSubjectAndExpiry() throws Exception {
    String token = jwt("{\"sub\":\"system:serviceaccount:a\\nb\",\"exp\":1800000000}");

    KubeConfig config = read(withUser("token: " + token));

    assertThat(config.token()).contains(Secret.ofUtf8(token));
    assertThat(config.expiry()).contains(Instant.ofEpochSecond(1_800_000_000));
    assertThat(config.identity()).isEqualTo("token of system:serviceaccount:a?b");
    assertThat(config.toString()).doesNotContain(TOKEN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{}", "[1]", "{", "{\"exp\":\"soon\"}", "{\"exp\":1e400}", "{\"exp\":{}}"})
  void aJwtWithoutAUsableExpHasNoExpiry(String claims) {
    assertThat(KubeConfig.expiryOf(Secret.ofUtf8(jwt(claims)))).isEmpty();
  }

  @Test
  void anOpaqueTokenShowsNothingOfItself() throws Exception {
    KubeConfig config = read(plain());

    assertThat(config.identity()).isEqualTo("token");
    assertThat(config.expiry()).isEmpty();
  }

  @Test
  void aTokenThatCannotBeAHeaderIsRefused() {
    refusalOf(withUser("token: Bearer " + TOKEN)).contains("token at line 11", "Bearer");
    refusalOf(withUser("token: \"" + TOKEN + "\\r\\nHost:x\"")).contains("line break");
  }

  @Test
  void certificateAndTokenAreBothKeptAndTheEarlierExpiryCounts() throws Exception {
    String user = embedded(EC.certificatePem(), EC.pkcs8()) + "\ntoken: ";

    KubeConfig config = read(withUser(user + jwt("{\"exp\":1800000000}")));

    assertThat(config.identity()).isEqualTo("certificate of CN=node-1 and token");
    assertThat(config.expiry()).contains(Instant.ofEpochSecond(1_800_000_000));
    assertThat(read(withUser(user + jwt("{\"exp\":4e9}"))).expiry()).contains(Identity.END);
  }

  @Test
  void datesOutOfRangeAreWarnings() throws Exception {
    String text =
        withUser(
            embedded(EC.certificatePem(), EC.pkcs8()) + "\ntoken: " + jwt("{\"exp\":1800000000}"));

    assertThat(
            read(reader().clock(InstantSource.fixed(Identity.END.plusSeconds(1))), text).warnings())
        .containsExactly(
            "A client certificate expired at 2030-01-01T00:00:00Z. Get a new one.",
            "The token expired at 2027-01-15T08:00:00Z. Get a new one.",
            "Every certificate authority has expired. Get the cluster's current one.");
    assertThat(read(reader().clock(InstantSource.fixed(Instant.EPOCH)), text).warnings())
        .singleElement()
        .asString()
        .contains("not valid until 2020");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exec: {command: 'false'}",
        "exec: {command: echo, args: [" + TOKEN + "]}",
        "auth-provider: {name: oidc, config: {id-token: " + TOKEN + "}}",
        "as: admin",
        "as-uid: 1",
        "as-groups: [admins]",
        "as-user-extra: {reason: [test]}",
        "username: admin",
        "password: " + TOKEN
      })
  void otherWaysToLogInAreRefusedEvenBesideAToken(String line) {
    refusalOf(withUser(line + "\ntoken: " + TOKEN))
        .contains(line.substring(0, line.indexOf(':')) + " at line 11 is refused", "Remove it");
  }

  @Test
  void emptyValuesMeanNothing() throws Exception {
    assertThat(
            read(withUser("exec: null\nas: ''\nas-user-extra: {}\nclient-key:\ntoken: " + TOKEN)))
        .isEqualTo(read(plain()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "token: ''", "token: ~", "token: null"})
  void aUserWithoutACredentialIsRefused(String user) {
    refusalOf(withUser(user)).contains("no credential", "anonymous");
  }
}

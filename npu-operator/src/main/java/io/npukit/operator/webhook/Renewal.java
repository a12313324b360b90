package io.npukit.operator.webhook;

import io.npukit.crypto.kubeconfig.KubeConfigException;
import io.npukit.crypto.kubeconfig.TlsIdentity;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Decides what the webhook's Secret must hold. A new CA is published beside the old one before it
 * signs, so the API server trusts what is served at every moment.
 */
final class Renewal {
  /** The CA that signs, and after it the one before. */
  static final String AUTHORITIES = "ca.crt";

  static final String AUTHORITY_KEY = "ca.key";

  private static final Duration AUTHORITY_LIFE = Duration.ofDays(3650);
  private static final Duration AUTHORITY_RESERVE = Duration.ofDays(730);
  private static final Duration SERVER_LIFE = Duration.ofDays(365);
  private static final Duration SERVER_RESERVE = Duration.ofDays(120);

  private Renewal() {}

  /** Returns PEM texts by name: the same ones, unless something is missing, damaged or due. */
  static Map<String, String> next(Map<String, String> stored, String host, Instant now) {
    Map<String, String> next = new TreeMap<>(stored);
    try {
      Optional<TlsIdentity> authority = authority(stored);
      boolean newAuthority =
          authority.isEmpty() || !lasts(authority.get().chain().get(0), now, AUTHORITY_RESERVE);
      if (newAuthority) {
        KeyPair keys = Signer.newKeys();
        String before =
            authority.isEmpty()
                ? ""
                : TlsIdentity.pem("CERTIFICATE", authority.get().chain().get(0).getEncoded());
        next.put(AUTHORITIES, Signer.authority(keys, now, AUTHORITY_LIFE) + before);
        next.put(AUTHORITY_KEY, pem(keys));
      }
      TlsIdentity signing = authority(next).orElseThrow();
      if (!serves(
          stored, signing.chain(), host, now, newAuthority ? Duration.ZERO : SERVER_RESERVE)) {
        KeyPair keys = Signer.newKeys();
        next.put(
            ServingKeys.CERTIFICATE,
            Signer.server(signing, host, keys.getPublic(), now, SERVER_LIFE));
        next.put(ServingKeys.KEY, pem(keys));
      }
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("This Java runtime cannot issue a P-256 certificate.", e);
    }
    return next;
  }

  private static Optional<TlsIdentity> authority(Map<String, String> texts) {
    return read(texts, AUTHORITIES, AUTHORITY_KEY)
        .filter(it -> it.key().getAlgorithm().equals("EC"));
  }

  private static boolean serves(
      Map<String, String> texts,
      List<X509Certificate> authorities,
      String host,
      Instant now,
      Duration reserve)
      throws GeneralSecurityException, IOException {
    Optional<X509Certificate> server =
        read(texts, ServingKeys.CERTIFICATE, ServingKeys.KEY).map(it -> it.chain().get(0));
    return server.isPresent()
        && lasts(server.get(), now, reserve)
        && Signer.names(server.get(), host)
        && authorities.stream()
            .anyMatch(
                authority -> lasts(authority, now, reserve) && hasSigned(authority, server.get()));
  }

  private static boolean hasSigned(X509Certificate authority, X509Certificate certificate) {
    try {
      certificate.verify(authority.getPublicKey());
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static boolean lasts(X509Certificate certificate, Instant now, Duration reserve) {
    return !now.isBefore(certificate.getNotBefore().toInstant())
        && now.plus(reserve).isBefore(certificate.getNotAfter().toInstant());
  }

  private static Optional<TlsIdentity> read(Map<String, String> texts, String chain, String key) {
    try {
      return Optional.of(
          TlsIdentity.read(chain, texts.getOrDefault(chain, ""), key, texts.getOrDefault(key, "")));
    } catch (KubeConfigException e) {
      // Nothing else depends on these keys, so new ones are the remedy.
      return Optional.empty();
    }
  }

  private static String pem(KeyPair keys) {
    return TlsIdentity.pem("PRIVATE KEY", keys.getPrivate().getEncoded());
  }
}

package io.npukit.operator.webhook;

import io.npukit.command.files.SmallFiles;
import io.npukit.crypto.kubeconfig.KubeConfigException;
import io.npukit.crypto.kubeconfig.TlsIdentity;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each new TLS connection the certificate of the moment. Thread-safe. */
final class ServingKeys extends X509ExtendedKeyManager {
  private static final Logger LOG = LoggerFactory.getLogger(ServingKeys.class);
  static final String CERTIFICATE = "tls.crt";
  static final String KEY = "tls.key";
  private static final int MAX_FILE_BYTES = 1 << 20;

  /** Gives PEM texts by the names of their files. */
  interface Store {
    Map<String, String> read() throws IOException;
  }

  private final Store store;
  private final Map<String, TlsIdentity> byAlias = new HashMap<>();
  private Map<String, String> lastRead = Map.of();
  private int generation;
  private String problem = "There is no certificate yet.";

  ServingKeys(Store store) {
    this.store = store;
  }

  static Store folder(Path folder) {
    return () ->
        Map.of(CERTIFICATE, text(folder.resolve(CERTIFICATE)), KEY, text(folder.resolve(KEY)));
  }

  private static String text(Path file) throws IOException {
    String complaint = "Cannot read %s. Mount a TLS Secret at -webhookCertDir.".formatted(file);
    try {
      return SmallFiles.read(file, MAX_FILE_BYTES)
          .map(SmallFiles::text)
          .orElseThrow(() -> new IOException(complaint));
    } catch (FileSystemException e) {
      throw new IOException(complaint, e);
    }
  }

  /** Returns why no connection can succeed, if none can. */
  synchronized Optional<String> problem(Instant now) {
    refresh();
    TlsIdentity current = byAlias.get(Integer.toString(generation));
    if (current == null) {
      return Optional.of(problem);
    }
    Instant end = current.chain().get(0).getNotAfter().toInstant();
    return now.isAfter(end)
        ? Optional.of("The certificate expired at %s. Have its issuer renew it.".formatted(end))
        : Optional.empty();
  }

  /** Keeps the last good pair, since the two files may change one after the other. */
  private void refresh() {
    try {
      Map<String, String> texts = store.read();
      if (!texts.equals(lastRead)) {
        lastRead = texts;
        TlsIdentity next =
            TlsIdentity.read(
                CERTIFICATE, texts.getOrDefault(CERTIFICATE, ""), KEY, texts.getOrDefault(KEY, ""));
        // A handshake that is under way may still ask for the one before.
        byAlias.remove(Integer.toString(generation - 1));
        byAlias.put(Integer.toString(++generation), next);
        problem = "";
      }
    } catch (IOException | KubeConfigException e) {
      String message = String.valueOf(e.getMessage());
      if (!message.equals(problem)) {
        LOG.warn("The webhook cannot take its certificate. {}", message);
      }
      problem = message;
    }
  }

  @Override
  public synchronized @Nullable String chooseEngineServerAlias(
      String type, Principal @Nullable [] issuers, @Nullable SSLEngine engine) {
    refresh();
    String alias = Integer.toString(generation);
    PrivateKey key = getPrivateKey(alias);
    return key != null && key.getAlgorithm().equals(type) ? alias : null;
  }

  @Override
  public synchronized X509Certificate @Nullable [] getCertificateChain(String alias) {
    TlsIdentity identity = byAlias.get(alias);
    return identity == null ? null : identity.chain().toArray(X509Certificate[]::new);
  }

  @Override
  public synchronized @Nullable PrivateKey getPrivateKey(String alias) {
    TlsIdentity identity = byAlias.get(alias);
    return identity == null ? null : identity.key();
  }

  @Override
  public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
    return chooseEngineServerAlias(type, issuers, null);
  }

  @Override
  public String[] getServerAliases(String type, Principal[] issuers) {
    return new String[0];
  }

  @Override
  public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public String[] getClientAliases(String type, Principal[] issuers) {
    return new String[0];
  }
}

package io.npukit.cli.importer;

import io.npukit.crypto.kubeconfig.KubeConfig;
import io.npukit.crypto.kubeconfig.KubeConfigException;
import io.npukit.crypto.kubeconfig.KubeConfigReader;
import io.npukit.crypto.kubeconfig.KubeConfigStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One import: read and check, seal, prove that it opens, and only then remove the plain file. */
final class Importer {
  private static final Logger LOG = LoggerFactory.getLogger(Importer.class);

  private final Request.Import request;
  private final KubeConfigStore store;
  private final InstantSource clock;

  Importer(Request.Import request, KubeConfigStore store, InstantSource clock) {
    this.request = request;
    this.store = store;
    this.clock = clock;
  }

  void run(InputStream standardInput) throws Failure {
    if (request.file().isEmpty()) {
      seal(standardInput, Path.of("").toAbsolutePath(), "standard input");
      return;
    }
    PlainFile file = PlainFile.read(request.file().get());
    seal(file.content(), file.folder(), file.path().toString());
    if (request.keep()) {
      LOG.warn("Kept {}, as -n asks. It holds the secret in the clear.", file.path());
    } else {
      remove(file);
    }
  }

  private void seal(InputStream in, Path folder, String source) throws Failure {
    KubeConfigReader.Builder reader =
        KubeConfigReader.builder().allowInsecure(request.allowInsecure()).clock(clock);
    request.context().ifPresent(reader::context);
    KubeConfig config;
    try {
      config = reader.build().read(in, folder);
      refuseIfExpired(config.expiry(), source);
      config.warnings().forEach(warning -> LOG.warn("{}", warning));
      store.save(config);
    } catch (KubeConfigException e) {
      throw new Failure("Cannot import " + source + ". " + e.getMessage());
    }
    LOG.info(
        "Imported {}: server {}, identity {}, expiry {}.",
        source,
        config.server(),
        config.identity(),
        config.expiry().map(Instant::toString).orElse("not stated"));
    LOG.info("Sealed it in {}, and proved that it opens again.", store.paths().get(0));
    for (Path referred : config.sourceFiles()) {
      LOG.warn(
          "Left behind {}, whose content is now part of the import. If it holds a key or token"
              + " that nothing else needs, remove it.",
          referred);
    }
  }

  private void refuseIfExpired(Optional<Instant> expiry, String source) throws Failure {
    Instant now = clock.instant();
    if (expiry.isPresent() && !expiry.get().isAfter(now)) {
      throw new Failure(
          "Cannot import %s. Its credential expired at %s, and it is now %s. Issue a new one, or set this node's clock."
              .formatted(source, expiry.get(), now));
    }
  }

  private static void remove(PlainFile file) throws Failure {
    Path path = file.path();
    try {
      switch (file.remove()) {
        case OVERWRITTEN -> LOG.info("Overwrote and removed {}.", path);
        case HAS_OTHER_LINKS ->
            LOG.warn(
                "Removed the name {}, but the file has other hard links, which still hold the"
                    + " secret. Find them with find -links +1, and remove them.",
                path);
        case READ_ONLY ->
            LOG.warn("Removed {} without overwriting it: this user may not write to it.", path);
        case ALREADY_GONE ->
            LOG.warn("Something else moved or removed {} during the import.", path);
      }
    } catch (IOException e) {
      throw new Failure(
          "The import itself succeeded, but removing %s failed: %s. Check the file, and remove it yourself."
              .formatted(path, Failure.reason(e)));
    }
  }
}

package io.npukit.cli.importer;

import io.npukit.crypto.StoreInfo;
import io.npukit.crypto.kubeconfig.KubeConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The answer to {@code -show}: one fact a line, and no secret. */
final class Summary {
  private Summary() {}

  static String of(KubeConfig config, List<Path> files, StoreInfo store, Instant now) {
    StoreInfo.MasterKey master = store.currentMasterKey();
    return line("Server", config.server() + (config.insecure() ? " (not verified)" : ""))
        + line("Identity", config.identity())
        + line("Expiry", config.expiry().map(end -> expiry(end, now)).orElse("not stated"))
        + line("File", files.get(0))
        + line("Backup", files.get(1))
        + line("Key store", "format " + store.formatVersion())
        + line("Master key", "version " + master.version() + ", since " + master.created())
        + line("Root key", store.rootKey().location() + ", since " + store.rootKey().created());
  }

  private static String expiry(Instant end, Instant now) {
    return end.isAfter(now)
        ? end + " (days left: " + Duration.between(now, end).toDays() + ")"
        : end + " (expired)";
  }

  private static String line(String name, Object value) {
    return "%-12s%s\n".formatted(name + ":", value.toString().replaceAll("[\\p{Cc}\\p{Cf}]", " "));
  }
}

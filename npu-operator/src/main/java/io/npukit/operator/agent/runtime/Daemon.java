package io.npukit.operator.agent.runtime;

import io.npukit.command.flags.UserText;
import io.npukit.operator.host.Host;
import io.npukit.operator.host.Ran;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The host's containerd, as a service and as a program.
 *
 * @param patience how long it may take to serve again after a restart
 */
record Daemon(Host host, String service, String socket, Duration patience) {
  private static final Duration QUICK = Duration.ofSeconds(30);
  private static final Duration RESTART = Duration.ofMinutes(3);
  private static final long POLL_MILLIS = 250;
  private static final Pattern RELEASE =
      Pattern.compile("\\sv?([0-9]{1,3})\\.([0-9]{1,3})\\.[0-9]");
  private static final Pattern FAILED_CRI =
      Pattern.compile("(?m)^(\\S+\\s+cri|io\\.containerd\\.cri\\.v1\\s+\\S+)\\s.*\\berror\\s*$");

  CriConfig.Generation generation() throws IOException {
    Matcher release =
        RELEASE.matcher(
            host.has("containerd") ? host.run(QUICK, "containerd", "--version").output() : "");
    if (!release.find()) {
      return CriConfig.Generation.UNKNOWN;
    } else if (Integer.parseInt(release.group(1)) >= 2) {
      return CriConfig.Generation.TWO;
    }
    return Integer.parseInt(release.group(2)) >= 7
        ? CriConfig.Generation.ONE_WITH_CDI
        : CriConfig.Generation.BEFORE_CDI;
  }

  /** Tells whether the host's containerd, if it has one, can read this in place of a file. */
  boolean accepts(TomlText file) throws IOException {
    if (!host.has("containerd")) {
      return true;
    }
    // Relative imports start at the file's folder.
    String draft = file.path() + ".npukit-draft";
    try {
      host.files().delete(draft);
      host.files().makeFolder(draft + "/..");
      // The file may hold a registry's password.
      Files.createFile(
          host.files().entry(draft),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      host.files().write(draft, file.text());
      return host.run(QUICK, "containerd", "--config", host.argument(draft), "config", "dump")
          .succeeded();
    } finally {
      host.files().delete(draft);
    }
  }

  /** Returns why it does not serve the kubelet. */
  Optional<String> trouble() throws IOException {
    if (!service.matches("\\w[\\w.@-]*")) {
      return Optional.of(UserText.show(service) + " is no service's name");
    } else if (!host.has("systemctl")) {
      return Optional.of("the host has no systemctl");
    } else if (!host.run(QUICK, "systemctl", "is-active", service).succeeded()) {
      return Optional.of("the service " + service + " is not active");
    } else if (!host.files().exists(socket)) {
      return Optional.of("there is no socket " + UserText.show(socket));
    } else if (host.has("ctr")) {
      // containerd runs on when its CRI plugin refuses its settings.
      Ran plugins = host.run(QUICK, "ctr", "--address", host.argument(socket), "plugins", "ls");
      if (!plugins.succeeded() || FAILED_CRI.matcher(plugins.output()).find()) {
        return Optional.of("`ctr plugins ls` does not show a working CRI plugin");
      }
    }
    return Optional.empty();
  }

  /**
   * Restarts it, which leaves containers running, and returns why it did not come back.
   *
   * @throws InterruptedIOException if the agent is told to stop, which says nothing of containerd
   */
  Optional<String> restart() throws InterruptedIOException {
    try {
      Ran ran = host.run(RESTART, "systemctl", "restart", service);
      if (!ran.succeeded()) {
        return Optional.of(
            "`systemctl restart %s` ended with status %d".formatted(service, ran.status()));
      }
      long start = System.nanoTime();
      Optional<String> trouble = trouble();
      while (trouble.isPresent() && System.nanoTime() - start < patience.toNanos()) {
        Thread.sleep(POLL_MILLIS);
        trouble = trouble();
      }
      return trouble;
    } catch (InterruptedException | InterruptedIOException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The restart of containerd was interrupted.");
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** Forgets failed starts: after a few in a row, systemd refuses even one that would work. */
  void forgive() throws IOException {
    host.run(QUICK, "systemctl", "reset-failed", service);
  }
}

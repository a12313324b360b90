package io.npukit.operator.agent.packages;

import io.npukit.kube.Backoff;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.HostTree;
import io.npukit.operator.host.Sha256;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The verified packages on a host, each under its SHA-256. Copies are made in the background, so a
 * slow server delays no probe. To be called from one thread.
 */
public final class PackageCache {
  /** The most bytes that a package may have. */
  public static final long LIMIT = 4L << 30;

  private static final Logger LOG = LoggerFactory.getLogger(PackageCache.class);
  private static final String FOLDER = Names.AGENT_FOLDER + "/packages";
  private static final Pattern SHA_256 = Pattern.compile("[0-9a-f]{64}");

  /** A fetch pod may be ahead of the agent's view of what is wanted. */
  private static final Duration INCOMING_GRACE = Duration.ofHours(1);

  private final HostTree files;
  private final InstantSource clock;
  private final Runnable whenDone;
  private final long limit;
  private final Map<Source, Attempts> attempts = new HashMap<>();

  /** Takes what to run, on another thread, whenever a copy has ended. */
  public PackageCache(HostTree files, InstantSource clock, Runnable whenDone, long limit) {
    this.files = files;
    this.clock = clock;
    this.whenDone = whenDone;
    this.limit = limit;
  }

  /** Returns the sorted checksums of the packages that are here. */
  public List<String> list() throws IOException {
    return files.list(FOLDER).stream().filter(SHA_256.asMatchPredicate()).toList();
  }

  /**
   * Tells whether a package is here, and otherwise sees to it that it comes.
   *
   * @throws BlockedException if the last attempt failed. Further calls try again, ever more rarely.
   */
  public boolean request(Source source) throws IOException {
    if (files.exists(pathOf(source.sha256()))) {
      return true;
    }
    attempts.computeIfAbsent(source, Attempts::new).goOn();
    return false;
  }

  /**
   * Reads a package again, and returns its host path.
   *
   * @throws BlockedException if it is no longer what it was. It is then dropped, to be fetched
   *     anew.
   */
  public String verified(String sha256) throws IOException {
    String path = pathOf(sha256);
    MessageDigest digest = Sha256.start();
    try (InputStream content = Files.newInputStream(files.resolve(path))) {
      new DigestInputStream(content, digest).transferTo(OutputStream.nullOutputStream());
    }
    if (!HexFormat.of().formatHex(digest.digest()).equals(sha256)) {
      files.delete(path);
      throw new BlockedException(
          "ChecksumMismatch", path + " has changed since it was verified. Check the node's disk.");
    }
    return path;
  }

  /** Takes in what fetch pods have left of these packages, and drops all others. */
  public void keepOnly(List<Source> wanted) throws IOException {
    attempts.entrySet().removeIf(it -> !wanted.contains(it.getKey()) && it.getValue().cancel());
    Set<String> checksums = wanted.stream().map(Source::sha256).collect(Collectors.toSet());
    boolean idle = attempts.values().stream().noneMatch(Attempts::isRunning);
    for (String name : files.list(FOLDER)) {
      if (!checksums.contains(name) && (idle || SHA_256.matcher(name).matches())) {
        files.delete(FOLDER + "/" + name);
      }
    }
    for (String name : files.list(Names.INCOMING)) {
      String path = Names.INCOMING + "/" + name;
      Optional<Source> source =
          wanted.stream()
              .filter(it -> !it.image().isEmpty() && it.sha256().equals(name))
              .findFirst();
      if (source.isPresent() ? hasTaken(source.get()) : isAbandoned(path)) {
        files.delete(path);
      }
    }
  }

  private boolean hasTaken(Source source) throws IOException {
    try {
      return request(source);
    } catch (BlockedException e) {
      return false; // The pod may still be writing. An order that needs the package tells why.
    }
  }

  private boolean isAbandoned(String path) throws IOException {
    FileTime written = Files.getLastModifiedTime(files.entry(path), LinkOption.NOFOLLOW_LINKS);
    return written.toInstant().plus(INCOMING_GRACE).isBefore(clock.instant());
  }

  /** Returns the host path that a package has once it is here. */
  public static String pathOf(String sha256) throws BlockedException {
    if (!SHA_256.matcher(sha256).matches()) {
      throw new BlockedException(
          "BadSource",
          "A package's sha256 must be 64 hexadecimal digits in lower case. Correct it.");
    }
    return FOLDER + "/" + sha256;
  }

  /** The attempts to get one package. */
  private final class Attempts {
    private final Source source;
    private final Backoff backoff = Backoff.between(Duration.ofSeconds(2), Duration.ofMinutes(10));
    private Optional<Transfer> running = Optional.empty();
    private Optional<Blocker> trouble = Optional.empty();
    private Instant retry = Instant.MIN;
    private String stamp = "";

    Attempts(Source source) {
      this.source = source;
    }

    synchronized boolean isRunning() {
      return running.isPresent();
    }

    /** Returns whether nothing runs any more. */
    synchronized boolean cancel() {
      running.ifPresent(Transfer::cancel);
      return running.isEmpty();
    }

    synchronized void goOn() throws IOException {
      String target = pathOf(source.sha256());
      String now = stampOfFile();
      boolean due = !clock.instant().isBefore(retry) || !now.equals(stamp);
      if (running.isEmpty() && due && !files.exists(target)) {
        stamp = now;
        Files.setPosixFilePermissions(
            files.makeFolder(FOLDER), PosixFilePermissions.fromString("rwx------"));
        Transfer transfer = new Transfer(files, source, limit);
        running = Optional.of(transfer);
        Thread thread = new Thread(() -> run(transfer, target), "package-transfer");
        thread.setDaemon(true);
        thread.start();
      }
      if (trouble.isPresent()) {
        throw BlockedException.of(trouble.get());
      }
    }

    private void run(Transfer transfer, String target) {
      Optional<Blocker> failure = Optional.of(new Blocker("HostError", "The copy broke off."));
      try {
        transfer.copyTo(target);
        failure = Optional.empty();
      } catch (IOException e) {
        failure = Optional.of(BlockedException.blocker(e));
      } finally {
        end(failure);
        whenDone.run();
      }
    }

    private synchronized void end(Optional<Blocker> failure) {
      if (failure.isEmpty()) {
        LOG.info("Verified the package {}.", source.sha256());
      } else if (!failure.equals(trouble)) {
        LOG.warn("{}", failure.get().message());
      }
      running = Optional.empty();
      trouble = failure;
      retry = failure.isEmpty() ? Instant.MIN : clock.instant().plus(backoff.next());
    }

    private String stampOfFile() throws IOException {
      Optional<String> hostPath = Transfer.fileOf(source);
      if (hostPath.isEmpty()) {
        return "";
      }
      File file = files.resolve(hostPath.get()).toFile();
      return file.length() + " " + file.lastModified();
    }
  }
}

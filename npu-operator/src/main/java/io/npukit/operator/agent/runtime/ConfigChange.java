package io.npukit.operator.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.operator.host.HostTree;
import io.npukit.operator.host.Sha256;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts an edit into effect, or leaves containerd as it was, wherever the agent dies. */
final class ConfigChange {
  private static final Logger LOG = LoggerFactory.getLogger(ConfigChange.class);
  private static final String BACKUP = Records.FOLDER + "/config.toml.backup";

  /** A tool that keeps undoing the edit must not have containerd restarted without end. */
  private static final int MOST_EDITS_AN_HOUR = 3;

  private final HostTree files;
  private final Records records;
  private final Daemon daemon;

  ConfigChange(HostTree files, Daemon daemon) {
    this.files = files;
    this.records = new Records(files);
    this.daemon = daemon;
  }

  /** Finishes or undoes an edit that an earlier agent left. */
  void recover() throws IOException {
    Optional<Journal> found = records.read(Journal.PATH, Journal.class);
    if (found.isEmpty()
        || found.get().stage() == Journal.Stage.DONE
        || found.get().stage() == Journal.Stage.FAILED) {
      return;
    }
    Journal journal = found.get();
    if (journal.stage() == Journal.Stage.RESTORING) {
      restore(journal, journal.failure());
    } else if (!isInPlace(journal)) {
      save(journal.at(Journal.Stage.DONE, ""));
    } else if (journal.stage() != Journal.Stage.APPLYING) {
      restore(journal, "The agent died twice while containerd restarted.");
    } else if (trySave(journal.at(Journal.Stage.RESUMED, ""))) {
      activate(journal);
    } else {
      restore(journal, "The agent cannot record another restart of containerd.");
    }
  }

  /** Replaces a file that was read as {@code original}, and restarts containerd. */
  void apply(TomlText original, TomlText edited, Instant now) throws IOException {
    String path = edited.path();
    Optional<byte[]> old = files.read(path, ConfigFiles.LONGEST);
    Optional<Journal> last = records.read(Journal.PATH, Journal.class);
    List<Instant> recent =
        Stream.concat(last.stream().flatMap(it -> it.recent().stream()), Stream.of(now))
            .filter(time -> time.isAfter(now.minus(Duration.ofHours(1))))
            .toList();
    Journal journal =
        new Journal(
            Journal.Stage.APPLYING,
            path,
            old.map(Sha256::of).orElse(""),
            Sha256.of(edited.text().getBytes(UTF_8)),
            "",
            recent);
    if (last.isPresent()
        && last.get().stage() == Journal.Stage.FAILED
        && last.get().after().equals(journal.after())) {
      throw failed(last.get());
    } else if (recent.size() > MOST_EDITS_AN_HOUR) {
      throw new Obstacle(
          "ConfigContested",
          "%s was edited %d times within an hour, so the next edit waits. Put the setting into the tool that rewrites the file."
              .formatted(path, MOST_EDITS_AN_HOUR));
    }
    Optional<String> trouble = daemon.trouble();
    if (trouble.isPresent()) {
      throw new Obstacle(
          "ContainerdNotServing",
          "Nothing is edited, because " + trouble.get() + ". Check spec.runtime.containerd.");
    } else if (!daemon.accepts(edited)) {
      throw failed(
          save(
              journal.at(
                  Journal.Stage.FAILED,
                  "`containerd config dump` refuses the edited file, so it was not written.")));
    }
    records.write(BACKUP, old.orElse(new byte[0]));
    save(journal);
    boolean wasRead =
        old.map(bytes -> new String(bytes, UTF_8).equals(original.text())).orElse(true);
    if (!wasRead || !digest(path).equals(journal.before())) {
      throw new Obstacle("ConfigContested", path + " has just changed, and is read again.");
    }
    LOG.info(
        "Editing {} and restarting {}. The file as it was is in {}.",
        path,
        daemon.service(),
        BACKUP);
    files.write(path, edited.text());
    activate(journal);
  }

  private void activate(Journal journal) throws IOException {
    Optional<String> trouble = daemon.restart();
    if (trouble.isPresent()) {
      restore(journal, "containerd did not come back with the edit: " + trouble.get() + ".");
    } else {
      save(journal.at(Journal.Stage.DONE, ""));
    }
  }

  /** Always ends in the failure's report. What someone else has written since is not undone. */
  private void restore(Journal journal, String why) throws IOException {
    trySave(journal.at(Journal.Stage.RESTORING, why));
    boolean inPlace = isInPlace(journal);
    if (inPlace && journal.before().isEmpty()) {
      files.delete(files.hostPath(files.resolve(journal.file())));
    } else if (inPlace) {
      files.write(
          journal.file(),
          files
              .read(BACKUP, ConfigFiles.LONGEST)
              .filter(bytes -> Sha256.of(bytes).equals(journal.before()))
              .orElseThrow(
                  () ->
                      new Obstacle(
                          "EditFailed",
                          why
                              + " "
                              + BACKUP
                              + " is lost, so repair "
                              + journal.file()
                              + " by hand.")));
    }
    Optional<String> trouble = Optional.empty();
    if (inPlace || daemon.trouble().isPresent()) {
      daemon.forgive();
      trouble = daemon.restart();
    }
    String end =
        trouble
            .map(it -> " The edit was undone, and still " + it + ".")
            .orElse(" The edit was undone, and containerd serves again.");
    LOG.error("{}{}", why, end);
    throw failed(save(journal.at(Journal.Stage.FAILED, why + end)));
  }

  private boolean isInPlace(Journal journal) throws IOException {
    return digest(journal.file()).equals(journal.after());
  }

  private String digest(String path) throws IOException {
    return files.read(path, ConfigFiles.LONGEST).map(Sha256::of).orElse("");
  }

  private Journal save(Journal journal) throws IOException {
    records.write(Journal.PATH, journal);
    return journal;
  }

  /** A full disk must not keep containerd down. */
  private boolean trySave(Journal journal) {
    try {
      save(journal);
      return true;
    } catch (IOException e) {
      LOG.warn("Cannot write {}: {}", Journal.PATH, e.getMessage());
      return false;
    }
  }

  private static Obstacle failed(Journal journal) {
    return new Obstacle(
        "EditFailed",
        "%s It is tried again once %s changes, or %s is deleted."
            .formatted(journal.failure(), journal.file(), Journal.PATH));
  }
}

package io.npukit.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import io.npukit.cli.text.Redaction;
import io.npukit.cli.text.Terminal;
import io.npukit.command.control.Messages;
import io.npukit.command.control.Status;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes the support bundle: the report, and the ends of a fixed list of files. */
final class Bundle {
  private static final List<String> STATE_FILES =
      List.of(
          "ledger.json", "holds.json", "faults.json", "policy.json", "resets.json", "vnpus.json");

  private Bundle() {}

  /** Creates the file, which must not exist, for its owner alone. A failure leaves no file. */
  static void write(Path target, Patient patient, Report report, Optional<Status> status)
      throws IOException {
    Map<String, String> entries = new LinkedHashMap<>();
    entries.put(
        "report.txt", report.text().stream().map(Terminal::plain).collect(joining("\n", "", "\n")));
    entries.put("report.json", Messages.write(report) + "\n");
    status.ifPresent(
        known ->
            entries.put(
                "status.json", redacted(JsonParser.parseString(Messages.write(known))) + "\n"));
    StringBuilder contents = new StringBuilder();
    allowed(patient)
        .forEach(
            (name, file) -> {
              try {
                entries.put(name, Redaction.apply(end(file)));
                contents.append(name + ": from " + file + "\n");
              } catch (IOException e) {
                contents.append(
                    name
                        + ": left out, "
                        + (e instanceof NoSuchFileException
                            ? file + " is absent."
                            : HostFiles.explain(e))
                        + "\n");
              }
            });
    entries.put("contents.txt", contents.toString());
    zip(target, entries);
  }

  /** String by string, so that it stays JSON. */
  private static JsonElement redacted(JsonElement value) {
    if (value instanceof JsonObject object) {
      object.asMap().replaceAll((key, member) -> redacted(member));
    } else if (value instanceof JsonArray array) {
      array.asList().replaceAll(Bundle::redacted);
    } else if (value instanceof JsonPrimitive text && text.isString()) {
      return new JsonPrimitive(Redaction.apply(text.getAsString()));
    }
    return value;
  }

  /** No key, KubeConfig, engine configuration or checkpoint may ever join this list. */
  private static Map<String, Path> allowed(Patient patient) {
    Map<String, Path> files = new LinkedHashMap<>();
    files.put("host/os-release", patient.host("/usr/lib/os-release"));
    files.put("host/ascend_install.info", patient.host(InstallCheck.RECORD));
    files.put("host/version.info", patient.host(driverFolder(patient) + "/version.info"));
    files.put("host/cdi-npukit.json", patient.host(RuntimeCheck.CDI_SPEC));
    if (patient.settings().dra()) {
      files.put("host/cdi-npukit-dra.json", patient.host(RuntimeCheck.CLAIM_SPEC));
    }
    STATE_FILES.forEach(
        name -> files.put("state/" + name, patient.settings().stateDir().resolve(name)));
    Path log = patient.settings().log().file();
    if (log.toString().endsWith(".log")) {
      files.put("logs/device-plugin.log", log);
    }
    return files;
  }

  private static String driverFolder(Patient patient) {
    try {
      return InstallCheck.driverFolder(InstallCheck.read(patient.host(InstallCheck.RECORD)));
    } catch (IOException e) {
      return InstallCheck.driverFolder(Map.of());
    }
  }

  /** A link of either kind could lead to a secret. */
  private static String end(Path file) throws IOException {
    if (!Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS).isRegularFile()
        || !Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS).equals(1)) {
      throw new IOException(file + " is a link, or not a regular file");
    }
    try (SeekableByteChannel channel =
        Files.newByteChannel(file, StandardOpenOption.READ, NOFOLLOW_LINKS)) {
      long start = Math.max(0, channel.size() - HostFiles.MOST_BYTES);
      String text =
          new String(
              Channels.newInputStream(channel.position(start)).readNBytes(HostFiles.MOST_BYTES),
              UTF_8);
      // Half a line could be the half of a secret that no longer looks like one.
      return start == 0 ? text : text.replaceFirst("[^\n]*+\n?", "");
    }
  }

  private static void zip(Path target, Map<String, String> entries) throws IOException {
    SeekableByteChannel channel =
        Files.newByteChannel(
            target,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try (channel;
        ZipOutputStream zip = new ZipOutputStream(Channels.newOutputStream(channel))) {
      for (Map.Entry<String, String> entry : entries.entrySet()) {
        byte[] bytes = entry.getValue().getBytes(UTF_8);
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(bytes, 0, Math.min(bytes.length, HostFiles.MOST_BYTES));
      }
    } catch (IOException e) {
      Files.deleteIfExists(target);
      throw e;
    }
  }
}

package io.npukit.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import io.npukit.command.files.SmallFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the node's small text files and folders. */
final class HostFiles {
  static final int MOST_BYTES = 1 << 20;

  private static final Pattern PLACE = Pattern.compile(" at line [0-9]+");

  private HostFiles() {}

  /** Returns the text without a byte order mark, or nothing if the file is absent. */
  static Optional<String> text(Path file) throws IOException {
    return text(file, MOST_BYTES);
  }

  static Optional<String> text(Path file, int mostBytes) throws IOException {
    Optional<byte[]> bytes =
        Stat.of(file).isPresent() ? SmallFiles.read(file, mostBytes) : Optional.empty();
    // The programs that these files are for read no UTF-16, so the doctor must not either.
    if (bytes.isPresent() && new String(bytes.get(), UTF_8).indexOf('\0') >= 0) {
      throw new IOException(file + " is not text in UTF-8");
    }
    return bytes.map(SmallFiles::text);
  }

  /** Returns the object in a file, which may be blank. An error never quotes the file. */
  static Optional<JsonObject> json(Path file) throws IOException {
    try {
      Gson strict = new GsonBuilder().setStrictness(Strictness.STRICT).create();
      return text(file)
          .map(text -> text.isBlank() ? new JsonObject() : strict.fromJson(text, JsonObject.class));
    } catch (JsonParseException e) {
      Matcher place = PLACE.matcher(String.valueOf(e.getMessage()));
      throw new IOException(
          file + " is not a valid JSON object" + (place.find() ? place.group() : ""));
    }
  }

  /** Returns the entries that match, in order; none if the folder is absent. */
  static List<Path> list(Path folder, String glob) throws IOException {
    List<Path> entries = new ArrayList<>();
    if (Stat.of(folder).filter(Stat::isFolder).isPresent()) {
      try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder, glob)) {
        stream.forEach(entries::add);
      }
    }
    return entries.stream().sorted().toList();
  }

  /** The JDK's message is often the path alone. */
  static String explain(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return failure.getMessage() + ": permission denied.";
    }
    return failure.getMessage()
        + (failure instanceof NoSuchFileException ? ": no such file or folder." : ".");
  }
}

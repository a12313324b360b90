package io.npukit.node.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One versioned JSON file in the state folder, replaced whole or not at all. Thread-safe. */
public final class StateFile<T> {
  private static final Logger LOG = LoggerFactory.getLogger(StateFile.class);
  private static final int LARGEST_BYTES = 1 << 20;
  private static final int DEEPEST_NESTING = 16;

  /** What a file holds. {@link #decode} throws an unchecked exception for any other content. */
  public interface Format<T> {
    /** Returns the name within the folder. */
    String fileName();

    /** Returns the one version that is read and written. */
    int version();

    /** Returns what an absent file holds. */
    T empty();

    /** Says what becomes of the content if the file cannot be read. */
    String ifLost();

    /** Adds the value beside the version. */
    void encode(T value, JsonObject into);

    /** Reads what {@link #encode} wrote. */
    T decode(JsonObject json);
  }

  private final Path folder;
  private final Path file;
  private final Format<T> format;
  private Optional<T> stored = Optional.empty();

  /** Names the file, and opens nothing yet. */
  public StateFile(Path folder, Format<T> format) {
    this.folder = folder;
    this.file = folder.resolve(format.fileName());
    this.format = format;
  }

  /** Returns what is stored. A file that cannot be read is kept under another name. */
  public synchronized T load() {
    T value = format.empty();
    try {
      if (isThere()) {
        value = read();
      }
    } catch (IOException | RuntimeException e) {
      LOG.error(
          "Cannot read {} ({}); {}. {}",
          file,
          String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
          setAside(),
          format.ifLost());
    }
    stored = Optional.of(value);
    return value;
  }

  /**
   * Returns what is stored, and leaves the file where it is.
   *
   * @throws IOException if it is damaged, or may be there and cannot be read
   */
  public T peek() throws IOException {
    try {
      Files.getLastModifiedTime(file, NOFOLLOW_LINKS);
      return read();
    } catch (NoSuchFileException e) {
      return format.empty();
    } catch (IOException | RuntimeException e) {
      throw new IOException(
          "Cannot read %s (%s).".formatted(file, e.toString().lines().findFirst().orElse("")), e);
    }
  }

  /**
   * Returns once the value is on disk.
   *
   * @throws IOException if it cannot be written, or would be too large to read back
   */
  public synchronized void save(T value) throws IOException {
    if (stored.equals(Optional.of(value))) {
      return;
    }
    JsonObject json = new JsonObject();
    json.addProperty("version", format.version());
    format.encode(value, json);
    byte[] content = (json + "\n").getBytes(UTF_8);
    if (content.length > LARGEST_BYTES) {
      throw new IOException(
          "Cannot write %s: it would have %d bytes, and the limit is 1 MiB. Run fewer pods on this node, or shorten its fault policy."
              .formatted(file, content.length));
    }
    try {
      stored = Optional.empty();
      replace(ByteBuffer.wrap(content));
      stored = Optional.of(value);
    } catch (IOException e) {
      throw new IOException(
          "Cannot write " + file + " (" + e + "). Make room on that disk, or fix its rights.", e);
    }
  }

  private boolean isThere() {
    try {
      Files.getLastModifiedTime(file, NOFOLLOW_LINKS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private T read() throws IOException {
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS) || Files.size(file) > LARGEST_BYTES) {
      throw new IOException("it is no plain file of at most 1 MiB");
    }
    JsonReader reader = new JsonReader(new StringReader(Files.readString(file)));
    reader.setStrictness(Strictness.STRICT);
    reader.setNestingLimit(DEEPEST_NESTING);
    if (!(JsonParser.parseReader(reader) instanceof JsonObject json)
        || reader.peek() != JsonToken.END_DOCUMENT) {
      throw new IOException("it is not one JSON object");
    }
    int version = field(json, "version").getAsInt();
    if (version != format.version()) {
      throw new IOException("it has version " + version + ", which another release wrote");
    }
    return format.decode(json);
  }

  /** Returns a field that a {@link Format} requires, or throws an unchecked exception. */
  public static JsonElement field(JsonObject json, String name) {
    JsonElement value = json.get(name);
    if (value == null) {
      throw new IllegalArgumentException("the field " + name + " is missing");
    }
    return value;
  }

  private String setAside() {
    Path aside = folder.resolve(format.fileName() + ".unreadable-" + System.currentTimeMillis());
    try {
      Files.move(file, aside);
      return "it is kept as " + aside.getFileName();
    } catch (IOException e) {
      return "nor can it be set aside";
    }
  }

  private void replace(ByteBuffer content) throws IOException {
    Path draft = folder.resolve(format.fileName() + ".new");
    Files.deleteIfExists(draft);
    // The folder is private. Its owner must be able to read what root wrote there.
    var mode = PosixFilePermissions.fromString("rw-r--r--");
    try (FileChannel channel =
        FileChannel.open(
            draft, Set.of(CREATE_NEW, WRITE), PosixFilePermissions.asFileAttribute(mode))) {
      while (content.hasRemaining()) {
        channel.write(content);
      }
      channel.force(true);
    }
    Files.move(draft, file, ATOMIC_MOVE);
    try (FileChannel channel = FileChannel.open(folder, READ)) {
      channel.force(true);
    }
  }
}

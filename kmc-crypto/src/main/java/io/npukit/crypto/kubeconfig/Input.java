package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.KubeConfigException.invalid;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Bounded reading and decoding. Each {@code subject} starts a sentence and holds no secret. */
final class Input {
  static final int MAX_BYTES = 10 * 1024 * 1024;

  private Input() {}

  static byte[] read(Path file, String subject) throws KubeConfigException {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      if (!attributes.isRegularFile()) {
        throw invalid(subject + " is a folder, pipe or device. Name a regular file.");
      }
      if (attributes.size() == 0) {
        // Files of /proc claim to be regular and empty, and reading one can block.
        return new byte[0];
      }
      try (InputStream in = Files.newInputStream(file)) {
        return read(in, subject);
      }
    } catch (NoSuchFileException e) {
      throw invalid(subject + " does not exist. Correct the path.");
    } catch (AccessDeniedException e) {
      throw invalid(subject + " cannot be read: permission denied. Check its owner and mode.");
    } catch (IOException e) {
      throw invalid(subject + " cannot be read. Check that the path leads to a file.");
    }
  }

  static byte[] read(InputStream in, String subject) throws KubeConfigException {
    try {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw invalid(subject + " is larger than 10 MiB. Check that it is the right file.");
      }
      return bytes;
    } catch (IOException e) {
      throw invalid(subject + " cannot be read to its end. Check its source and try again.");
    }
  }

  static String decode(byte[] bytes, String subject) throws KubeConfigException {
    try {
      String text = charset(bytes).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (text.indexOf(0) >= 0) {
        throw notText(subject);
      }
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw notText(subject);
    }
  }

  private static KubeConfigException notText(String subject) {
    return invalid(subject + " is not text in UTF-8 or UTF-16. Save the plain text as UTF-8.");
  }

  /** Without a byte order mark, UTF-16 shows by the zero half of its first character. */
  private static Charset charset(byte[] bytes) {
    if (bytes.length < 2) {
      return UTF_8;
    }
    int first = bytes[0] & 0xff;
    int second = bytes[1] & 0xff;
    if ((first == 0xff && second == 0xfe) || second == 0) {
      return UTF_16LE;
    }
    return (first == 0xfe && second == 0xff) || first == 0 ? UTF_16BE : UTF_8;
  }
}

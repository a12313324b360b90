package io.npukit.kubelet;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decodes the {@code Grant} message that the kubelet keeps in its checkpoint. It reads the fields
 * directly, which spares the start-up path the generated classes and their reflective schemas.
 */
final class RecordedGrant {
  // A tag is the field's number, shifted past three bits of wire type: 2 is bytes, 0 is a number.
  private static final int BYTES_1 = (1 << 3) | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int BYTES_2 = (2 << 3) | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int BYTES_3 = (3 << 3) | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int BYTES_4 = (4 << 3) | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int BYTES_5 = (5 << 3) | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int NUMBER_3 = (3 << 3) | WireFormat.WIRETYPE_VARINT;

  /** Every message within a grant has up to three texts, or two and a flag. */
  private record Part(String first, String second, String third, boolean flag) {}

  private RecordedGrant() {}

  /** Returns nothing if the text is no grant, or one that {@link ContainerGrant} refuses. */
  static Optional<ContainerGrant> decode(String base64) {
    try {
      return Optional.of(grant(CodedInputStream.newInstance(Base64.getDecoder().decode(base64))));
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static ContainerGrant grant(CodedInputStream input) throws IOException {
    Map<String, String> env = new LinkedHashMap<>();
    List<Mount> mounts = new ArrayList<>();
    List<DeviceNode> nodes = new ArrayList<>();
    Map<String, String> annotations = new LinkedHashMap<>();
    List<String> cdiDevices = new ArrayList<>();
    for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
      switch (tag) {
        case BYTES_1 -> put(part(input), env);
        case BYTES_2 -> {
          Part mount = part(input);
          mounts.add(new Mount(mount.first(), mount.second(), mount.flag()));
        }
        case BYTES_3 -> {
          Part node = part(input);
          nodes.add(new DeviceNode(node.first(), node.second(), node.third()));
        }
        case BYTES_4 -> put(part(input), annotations);
        case BYTES_5 -> cdiDevices.add(part(input).first());
        default -> skip(input, tag);
      }
    }
    return new ContainerGrant(env, nodes, mounts, annotations, cdiDevices);
  }

  private static void put(Part entry, Map<String, String> map) {
    map.put(entry.first(), entry.second());
  }

  private static Part part(CodedInputStream outer) throws IOException {
    CodedInputStream input = CodedInputStream.newInstance(outer.readByteArray());
    String first = "";
    String second = "";
    String third = "";
    boolean flag = false;
    for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
      switch (tag) {
        case BYTES_1 -> first = input.readString();
        case BYTES_2 -> second = input.readString();
        case BYTES_3 -> third = input.readString();
        case NUMBER_3 -> flag = input.readBool();
        default -> skip(input, tag);
      }
    }
    return new Part(first, second, third, flag);
  }

  /** No version of the API has groups, and skipping nested ones recurses. */
  private static void skip(CodedInputStream input, int tag) throws IOException {
    if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_START_GROUP
        || !input.skipField(tag)) {
      throw new IOException("A grant has no groups");
    }
  }
}

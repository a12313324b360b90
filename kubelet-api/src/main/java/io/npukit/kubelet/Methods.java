package io.npukit.kubelet;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Describes gRPC methods whose messages are protocol buffers. */
final class Methods {
  private Methods() {}

  static <Q extends MessageLite, A extends MessageLite> MethodDescriptor<Q, A> unary(
      String fullName, Parser<Q> request, Parser<A> answer) {
    return describe(MethodType.UNARY, fullName, request, answer);
  }

  static <Q extends MessageLite, A extends MessageLite> MethodDescriptor<Q, A> streaming(
      String fullName, Parser<Q> request, Parser<A> answer) {
    return describe(MethodType.SERVER_STREAMING, fullName, request, answer);
  }

  private static <Q extends MessageLite, A extends MessageLite> MethodDescriptor<Q, A> describe(
      MethodType type, String fullName, Parser<Q> request, Parser<A> answer) {
    return MethodDescriptor.newBuilder(new Codec<>(request), new Codec<>(answer))
        .setType(type)
        .setFullMethodName(fullName)
        .build();
  }

  private record Codec<M extends MessageLite>(Parser<M> parser)
      implements MethodDescriptor.Marshaller<M> {
    @Override
    public InputStream stream(M message) {
      return new Encoded(message.toByteArray());
    }

    @Override
    public M parse(InputStream stream) {
      try {
        return parser.parseFrom(
            stream instanceof KnownLength
                ? stream.readNBytes(stream.available())
                : stream.readAllBytes());
      } catch (InvalidProtocolBufferException e) {
        throw Status.INTERNAL
            .withDescription("The message is not valid: " + e.getMessage())
            .withCause(e)
            .asRuntimeException();
      } catch (IOException e) {
        throw Status.INTERNAL.withCause(e).asRuntimeException();
      }
    }
  }

  private static final class Encoded extends ByteArrayInputStream implements KnownLength {
    Encoded(byte[] bytes) {
      super(bytes);
    }
  }
}

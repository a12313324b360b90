package io.npukit.testkit.kubelet;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.CallOptions;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.InternalNettyChannelBuilder;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The stand-in's threads, and gRPC over Unix sockets with raw bytes for messages. */
final class Network implements AutoCloseable {
  private final EventLoop loop =
      new SingleThreadIoEventLoop(
          null,
          new DefaultThreadFactory("stand-in-kubelet-network", true),
          NioIoHandler.newFactory());
  private final ExecutorService handlers =
      Executors.newCachedThreadPool(new DefaultThreadFactory("stand-in-kubelet-handler", true));

  static MethodDescriptor<byte[], byte[]> method(MethodType type, String fullName) {
    return MethodDescriptor.newBuilder(new Bytes(), new Bytes())
        .setType(type)
        .setFullMethodName(fullName)
        .build();
  }

  /** Makes one call, whose failure is an {@link AdmissionException}. */
  static Fields call(
      ManagedChannel channel, String fullName, Fields.Writer request, Duration patience) {
    try {
      return new Fields(
          ClientCalls.blockingUnaryCall(
              channel,
              method(MethodType.UNARY, fullName),
              CallOptions.DEFAULT.withDeadlineAfter(patience.toMillis(), MILLISECONDS),
              request.toBytes()));
    } catch (StatusRuntimeException e) {
      Status status = e.getStatus();
      throw new AdmissionException(
          status.getCode().name(), Objects.requireNonNullElse(status.getDescription(), ""), e);
    }
  }

  /** Ends a channel and its calls, and waits for that. */
  static void hangUp(ManagedChannel channel) {
    try {
      channel.shutdownNow().awaitTermination(10, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Serves on a socket that, like a killed kubelet's, stays behind when the server stops. */
  Server serve(Path socket, List<ServerServiceDefinition> services) throws IOException {
    Path draft = socket.resolveSibling(".kubelet");
    Files.createDirectories(socket.getParent());
    Files.deleteIfExists(draft);
    Server server =
        NettyServerBuilder.forAddress(
                UnixDomainSocketAddress.of(draft), InsecureServerCredentials.create())
            .channelType(NioServerDomainSocketChannel.class)
            .bossEventLoopGroup(loop)
            .workerEventLoopGroup(loop)
            .executor(handlers)
            .withChildOption(ChannelOption.SO_KEEPALIVE, null)
            .addServices(services)
            .build()
            .start();
    Files.move(draft, socket, ATOMIC_MOVE);
    return server;
  }

  /** Listeners of the channel's calls run on the network thread. */
  ManagedChannel dial(Path socket, String authority) {
    NettyChannelBuilder builder =
        NettyChannelBuilder.forAddress(
            UnixDomainSocketAddress.of(socket), InsecureChannelCredentials.create());
    InternalNettyChannelBuilder.disableCheckAuthority(builder);
    return builder
        .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
        .eventLoopGroup(loop)
        .directExecutor()
        .overrideAuthority(authority)
        .withOption(ChannelOption.SO_KEEPALIVE, null)
        .disableRetry()
        .build();
  }

  @Override
  public void close() {
    handlers.shutdownNow();
    try {
      handlers.awaitTermination(10, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly(10, SECONDS);
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] message) {
      return new ByteArrayInputStream(message);
    }

    @Override
    public byte[] parse(InputStream stream) {
      try {
        return stream.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}

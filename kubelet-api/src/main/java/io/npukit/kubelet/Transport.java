package io.npukit.kubelet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.ScheduledExecutorService;

/**
 * gRPC over the JDK's Unix sockets, on one network thread. Handlers and listeners run on that
 * thread and must not block.
 */
final class Transport implements AutoCloseable {
  private static final int LARGEST_REPLY = 16 << 20;

  // The traffic is small and rare, so a pool of buffers would only hold on to memory.
  private final ByteBufAllocator allocator = new UnpooledByteBufAllocator(false);
  private final EventLoop loop;

  Transport(String subject) {
    // A lone loop, because shutting down a group starts a thread of Netty's that is no daemon.
    loop =
        new SingleThreadIoEventLoop(
            null, new Daemons("network", subject), NioIoHandler.newFactory());
  }

  ScheduledExecutorService networkThread() {
    return loop;
  }

  /** Prepares a server that never closes a connection for its age, its silence or its pings. */
  NettyServerBuilder server(Path socket) {
    return NettyServerBuilder.forAddress(
            UnixDomainSocketAddress.of(socket), InsecureServerCredentials.create())
        .channelFactory(NioServerDomainSocketChannel::new)
        .bossEventLoopGroup(loop)
        .workerEventLoopGroup(loop)
        .directExecutor()
        .withOption(ChannelOption.ALLOCATOR, allocator)
        .withChildOption(ChannelOption.ALLOCATOR, allocator)
        .withChildOption(ChannelOption.SO_KEEPALIVE, null)
        .keepAliveTime(Long.MAX_VALUE, NANOSECONDS)
        .permitKeepAliveTime(0, SECONDS)
        .permitKeepAliveWithoutCalls(true);
  }

  ManagedChannel dial(Path socket) {
    return NettyChannelBuilder.forAddress(
            UnixDomainSocketAddress.of(socket), InsecureChannelCredentials.create())
        .channelFactory(NioDomainSocketChannel::new, UnixDomainSocketAddress.class)
        .eventLoopGroup(loop)
        .directExecutor()
        .offloadExecutor(loop)
        // The default is the socket's path, which strict peers answer with a reset.
        .overrideAuthority("localhost")
        .withOption(ChannelOption.ALLOCATOR, allocator)
        .withOption(ChannelOption.SO_KEEPALIVE, null)
        .maxInboundMessageSize(LARGEST_REPLY)
        .disableRetry()
        .build();
  }

  /** Ends a channel and its calls, and waits for that, so that this transport can close next. */
  static void hangUp(ManagedChannel channel) {
    try {
      channel.shutdownNow().awaitTermination(2, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  static String describe(Status status) {
    Throwable cause = status.getCause();
    return Text.oneLine(
        status.getCode()
            + (status.getDescription() == null ? "" : ": " + status.getDescription())
            + (cause == null ? "" : ": " + cause.getMessage()));
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly(2, SECONDS);
  }
}

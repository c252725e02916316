import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;

/**
 * Prints the answer and the plan of a query over an Arrow file. The file is compressed with LZ4,
 * which cannot be read if an old commons-io wins.
 */
public final class Main {
  private static final String URL =
      "jdbc:sieve:schemaFactory=dev.sieve.arrow.ArrowSchemaFactory;schema.directory=.";
  private static final String QUERY = "SELECT 'sum=' || SUM(id) FROM t WHERE id IN (40, 2, 5000)";

  public static void main(String[] args) throws IOException, SQLException {
    writeTable();
    try (Connection connection = DriverManager.getConnection(URL);
        Statement statement = connection.createStatement()) {
      for (String sql : new String[] {QUERY, "EXPLAIN PLAN FOR " + QUERY}) {
        ResultSet results = statement.executeQuery(sql);
        results.next();
        System.out.println(results.getString(1));
      }
    }
  }

  private static void writeTable() throws IOException {
    try (RootAllocator allocator = new RootAllocator();
        IntVector ids = new IntVector("ID", allocator)) {
      for (int i = 0; i < 1000; i++) {
        ids.setSafe(i, i);
      }
      ids.setValueCount(1000);
      try (ArrowFileWriter writer =
          new ArrowFileWriter(
              VectorSchemaRoot.of(ids),
              null,
              Channels.newChannel(new FileOutputStream("T.arrow")),
              Map.of(),
              IpcOption.DEFAULT,
              CommonsCompressionFactory.INSTANCE,
              CodecType.LZ4_FRAME)) {
        writer.writeBatch();
      }
    }
  }
}

#include "host/storage/sqlite.hpp"

#include <gtest/gtest.h>

#include "core/io/file.hpp"
#include "host/storage/errors.hpp"
#include "tests/unit/host/storage/fixtures.hpp"

namespace pbml::storage {
namespace {

using ConnectionTest = GameFolderTest;

TEST_F(ConnectionTest, NothingIsWrittenAfterAFailureHasEndedTheTransaction) {
  std::filesystem::create_directories(folder);
  writeFile(folder / "plain.db", "");
  const Connection sql(folder / "plain.db", "plain.db", Connection::Pages::Plain);
  sql.script("CREATE TABLE numbers (n INTEGER UNIQUE)");
  {
    const Transaction transaction(sql, Transaction::Mode::Write);
    sql.execute("INSERT INTO numbers VALUES (1)");
    EXPECT_THROW(sql.execute("INSERT OR ROLLBACK INTO numbers VALUES (1)"), StorageError);
    EXPECT_THROW(sql.execute("INSERT INTO numbers VALUES (2)"), StorageError);
    EXPECT_THROW(transaction.commit(), StorageError);
  }
  EXPECT_EQ(sql.integer("SELECT count(*) FROM numbers"), 0);
}

}  // namespace
}  // namespace pbml::storage

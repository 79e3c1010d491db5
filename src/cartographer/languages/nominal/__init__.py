"""What the languages with declared types and overloads share, such as Java, C# and Swift."""

"""Each index on a plane, step by step; and all of them compared, on data of any dimension."""

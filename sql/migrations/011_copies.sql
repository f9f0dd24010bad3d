DROP FUNCTION IF EXISTS provibr.forget_exports;
